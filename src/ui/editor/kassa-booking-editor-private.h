#pragma once

#include "ui/editor/kassa-booking-editor-parts.h"
#include "ui/editor/kassa-booking-editor-shares.h"
#include "ui/editor/kassa-booking-editor.h"
#include "ui/editor/kassa-reimbursable-box.h"
#include "ui/editor/kassa-repeat-box.h"
#include "ui/receipts/kassa-receipt-strip.h"
#include "ui/widgets/kassa-account-row.h"
#include "ui/widgets/kassa-amount-row.h"
#include "ui/widgets/kassa-badge.h"
#include "ui/widgets/kassa-date-row.h"
#include "ui/widgets/kassa-name-row.h"

/* In the order of the toggles. */
typedef enum
{
  KASSA_BOOKING_EXPENSE,
  KASSA_BOOKING_INCOME,
  KASSA_BOOKING_TRANSFER,
  KASSA_BOOKING_REFUND,
} KassaBookingKind;

struct _KassaBookingEditor
{
  KassaEditor parent_instance;

  GtkWidget *lock_box;
  AdwToggleGroup *kind;
  KassaAmountRow *amount;
  GtkEditable *payee;
  GtkEditable *category;
  KassaBadge *badge;
  KassaAccountRow *account;
  KassaAccountRow *to_account;
  KassaAmountRow *to_amount;
  GtkLabel *refund_hint;
  GtkLabel *privacy_hint;
  KassaDateRow *date;
  GtkEditable *tags;
  GtkEditable *note;
  AdwActionRow *bank_text;
  GtkToggleButton *split_chip, *share_chip, *repeat_chip, *reimbursable_chip, *cleared_chip, *to_cleared_chip;
  AdwBin *parts_slot, *shares_slot, *repeat_slot, *reimbursable_slot;
  GtkWidget *receipt_chip;
  GtkWidget *delete_box;
  GtkWidget *duplicate;
  AdwPreferencesRow *delete;

  /* Each is made when its chip is pressed, and NULL otherwise. */
  KassaPartsBox *parts;
  KassaSharesBox *shares;
  KassaRepeatBox *repeat;
  KassaReimbursableBox *reimbursable;

  KassaReceiptStrip *receipts; /* NULL for a schedule and its occurrences */

  KassaBook *book;   /* NULL until the form has been filled */
  KassaDraft *draft; /* as it was when the dialog opened */
  KassaEditing editing;
  KassaId schedule;  /* the one that is edited, or whose occurrence is */
  KassaDate nominal; /* of that occurrence */
  KassaBookingSavedFunc saved;
  gpointer saved_data;
  GDestroyNotify free_saved_data;
  gboolean lacks_account;
  gboolean was_reimbursable;
  /* What the user has decided, and a payee's habit therefore leaves alone. */
  gboolean chose_kind;
  gboolean chose_refund;
  gboolean chose_account;
  gboolean chose_category;
  gboolean chose_cleared[2];
  gboolean suggesting;
};

/* Shows the rows that what has been entered calls for. */
void kassa_booking_editor_update (KassaBookingEditor *self);
/* Brings the payee's usual category, account and direction. */
void kassa_booking_editor_suggest (KassaBookingEditor *self);
void kassa_booking_editor_follow_category (KassaBookingEditor *self);
void kassa_booking_editor_keep_accounts_apart (KassaBookingEditor *self);
void kassa_booking_editor_save (KassaEditor *editor);

/* The form behind the chips. The first two fill it from `draft`, which may be NULL. */
void kassa_booking_editor_add_parts (KassaBookingEditor *self, const KassaDraft *draft);
void kassa_booking_editor_add_shares (KassaBookingEditor *self, const KassaDraft *draft);
void kassa_booking_editor_add_repeat (KassaBookingEditor *self, const KassaScheduleDraft *schedule);
void kassa_booking_editor_add_reimbursable (KassaBookingEditor *self, const KassaReimbursement *stored);
void kassa_booking_editor_add_receipts (KassaBookingEditor *self);
/* One scanned receipt is shown at a time. One that is shown already stays, unless `replace` is TRUE. */
void kassa_booking_editor_show_scan (KassaBookingEditor *self, KassaReceiptEntry *unsaved, gboolean replace);
void kassa_booking_editor_on_chip_toggled (KassaBookingEditor *self, GtkToggleButton *chip);
/* `outside` is TRUE for a booking that has no account. */
const KassaCurrency *kassa_booking_editor_get_currency (KassaBookingEditor *self, gboolean outside);
void kassa_booking_editor_update_extras (KassaBookingEditor *self, const KassaCurrency *currency);

static inline KassaBookingKind
kassa_booking_editor_get_kind (KassaBookingEditor *self)
{
  return adw_toggle_group_get_active (self->kind);
}

/* What turns an amount as it is typed into one as it is booked. */
static inline int
kassa_booking_editor_get_sign (KassaBookingEditor *self)
{
  KassaBookingKind kind = kassa_booking_editor_get_kind (self);

  return kind == KASSA_BOOKING_INCOME || kind == KASSA_BOOKING_REFUND ? 1 : -1;
}
