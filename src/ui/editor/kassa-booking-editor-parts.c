#include "ui/editor/kassa-booking-editor-parts.h"

#include "ui/widgets/kassa-account-row.h"
#include "ui/widgets/kassa-amount-row.h"
#include "ui/widgets/kassa-name-row.h"
#include "ui/widgets/kassa-rows.h"

#include <glib/gi18n.h>

#define AMOUNT_WIDTH 132

typedef struct
{
  KassaPartsBox *box;
  GtkWidget *card;
  GtkEditable *category;
  KassaAmountRow *amount;
  GtkEditable *note;
  KassaId seen_category;
  GtkToggleButton *transfer;
  KassaAccountRow *account;
} Part;

struct _KassaPartsBox
{
  GtkBox parent_instance;

  GtkBox *cards;
  GtkLabel *status;
  GtkWidget *add;

  KassaBook *book;
  GPtrArray *parts;
  KassaAmount total;
  const KassaCurrency *currency;
  GPtrArray *accounts;
  const KassaAccount *account;
  KassaAmount transferred; /* the sum of the transfer parts */
};

G_DEFINE_FINAL_TYPE (KassaPartsBox, kassa_parts_box, GTK_TYPE_BOX)

static guint transfers_changed_signal;

/* NULL unless the part is a transfer. */
static const KassaAccount *
get_part_account (const Part *part)
{
  return gtk_toggle_button_get_active (part->transfer) ? kassa_account_row_get_account (part->account) : NULL;
}

static gboolean
takes_category (const Part *part)
{
  const KassaAccount *own = part->box->account, *other = get_part_account (part);

  return !other
         || kassa_transfer_get_terms (own->currency, own->off_budget, other->currency, other->off_budget)
                .takes_category;
}

static gboolean
is_blank (const Part *part)
{
  return kassa_amount_row_is_empty (part->amount) && !*gtk_editable_get_text (part->category)
         && !*gtk_editable_get_text (part->note) && !get_part_account (part);
}

/* `taker` becomes the one part that has no amount, and so gets the remainder; NULL if there is not just one.
 */
static KassaAmount
get_remainder (KassaPartsBox *self, const Part **taker)
{
  KassaAmount remainder = self->total, amount;
  guint n_open = 0;

  *taker = NULL;
  for (guint i = 0; i < self->parts->len; i++)
    {
      const Part *part = self->parts->pdata[i];

      if (kassa_amount_row_get_amount (part->amount, &amount, NULL))
        kassa_amount_add (&remainder, -amount, NULL);
      else if (kassa_amount_row_is_empty (part->amount) && !is_blank (part))
        *taker = n_open++ == 0 ? part : NULL;
    }
  return remainder;
}

static void
update_transfers (KassaPartsBox *self, const Part *taker, KassaAmount remainder)
{
  KassaAmount transferred = 0;

  for (guint i = 0; i < self->parts->len; i++)
    {
      const Part *part = self->parts->pdata[i];
      KassaAmount amount = remainder;

      gtk_widget_set_visible (gtk_widget_get_parent (GTK_WIDGET (part->account)),
                              get_part_account (part) != NULL);
      gtk_widget_set_visible (gtk_widget_get_parent (GTK_WIDGET (part->category)), takes_category (part));
      if (get_part_account (part)
          && (part == taker || kassa_amount_row_get_amount (part->amount, &amount, NULL)))
        kassa_amount_add (&transferred, amount, NULL);
    }
  if (transferred == self->transferred)
    return;
  self->transferred = transferred;
  g_signal_emit (self, transfers_changed_signal, 0);
}

static void
update_status (KassaPartsBox *self)
{
  const Part *taker;
  KassaAmount remainder = get_remainder (self, &taker);
  const char *taker_name = !taker                     ? ""
                           : get_part_account (taker) ? get_part_account (taker)->name
                                                      : gtk_editable_get_text (taker->category);
  g_autofree char *amount = kassa_amount_format (ABS (remainder), self->currency, KASSA_AMOUNT_FORMAT_SYMBOL);
  g_autofree char *text = NULL;

  if (remainder < 0)
    text = g_strdup_printf (_ ("The parts are %s too much"), amount);
  else if (*taker_name)
    /* Translators: the first %s is a category or an account, the second an amount. */
    text = g_strdup_printf (_ ("%s gets the remaining %s"), taker_name, amount);
  else if (remainder > 0)
    text = g_strdup_printf (_ ("%s left to assign"), amount);
  gtk_label_set_text (self->status, text ? text : _ ("The parts add up"));
  kassa_set_css_class (self->status, "error", remainder < 0);
  kassa_set_css_class (self->status, "dimmed", remainder >= 0);
  update_transfers (self, taker, remainder);
}

/* Saving refuses an account that is not. */
static gboolean
is_account_available (const Part *part, const KassaAccount *account)
{
  KassaPartsBox *self = part->box;

  for (guint i = 0; i < self->parts->len; i++)
    if (self->parts->pdata[i] != part && get_part_account (self->parts->pdata[i]) == account)
      return FALSE;
  return account != self->account && account->currency == self->account->currency;
}

static void
on_transfer_toggled (Part *part)
{
  KassaPartsBox *self = part->box;

  for (guint i = 0; get_part_account (part) && !is_account_available (part, get_part_account (part))
                    && i < self->accounts->len;
       i++)
    adw_combo_row_set_selected (ADW_COMBO_ROW (part->account), i);
  update_status (self);
  g_signal_emit (self, transfers_changed_signal, 0);
  gtk_widget_grab_focus (get_part_account (part) ? GTK_WIDGET (part->account) : GTK_WIDGET (part->category));
}

static void
on_remove_clicked (Part *part)
{
  KassaPartsBox *self = part->box;
  GtkWidget *card = part->card;

  gtk_widget_grab_focus (self->add);
  g_ptr_array_remove (self->parts, part);
  gtk_box_remove (self->cards, card);
  update_status (self);
}

static void
on_add_clicked (KassaPartsBox *self)
{
  kassa_editor_focus (kassa_parts_box_add (self, &(KassaSplit){ 0 }, 0));
}

/* Rows work only inside a list, so each field of the card has its own. */
static GtkWidget *
wrap_in_list (gpointer row, gboolean expands)
{
  GtkWidget *list =
      g_object_new (GTK_TYPE_LIST_BOX, "selection-mode", GTK_SELECTION_NONE, "hexpand", expands, NULL);

  gtk_list_box_append (GTK_LIST_BOX (list), row);
  return list;
}

static gpointer
create_field (KassaPartsBox *self, GType type, const char *title, const char *text)
{
  GtkWidget *row =
      g_object_new (type, "title", title, "activates-default", TRUE, "text", text ? text : "", NULL);

  gtk_editable_set_max_width_chars (GTK_EDITABLE (row), 1);
  g_signal_connect_swapped (row, "changed", G_CALLBACK (update_status), self);
  return row;
}

static GtkWidget *
create_buttons (Part *part, gboolean is_transfer)
{
  GtkBox *buttons =
      g_object_new (GTK_TYPE_BOX, "halign", GTK_ALIGN_END, "valign", GTK_ALIGN_CENTER, "margin-end", 6, NULL);
  GtkWidget *remove = g_object_new (GTK_TYPE_BUTTON, "icon-name", "user-trash-symbolic", "tooltip-text",
                                    _ ("Remove Part"), "has-frame", FALSE, NULL);

  part->transfer = g_object_new (GTK_TYPE_TOGGLE_BUTTON, "icon-name", "kassa-transfer-symbolic",
                                 "tooltip-text", _ ("Part Is a Transfer"), "has-frame", FALSE, "active",
                                 is_transfer, "visible", part->box->accounts->len > 1, NULL);
  g_signal_connect_swapped (part->transfer, "toggled", G_CALLBACK (on_transfer_toggled), part);
  g_signal_connect_swapped (remove, "clicked", G_CALLBACK (on_remove_clicked), part);
  gtk_box_append (buttons, GTK_WIDGET (part->transfer));
  gtk_box_append (buttons, remove);
  return GTK_WIDGET (buttons);
}

static void
kassa_parts_box_finalize (GObject *object)
{
  KassaPartsBox *self = KASSA_PARTS_BOX (object);

  g_ptr_array_unref (self->parts);
  g_ptr_array_unref (self->accounts);
  g_object_unref (self->book);

  G_OBJECT_CLASS (kassa_parts_box_parent_class)->finalize (object);
}

static void
kassa_parts_box_class_init (KassaPartsBoxClass *klass)
{
  G_OBJECT_CLASS (klass)->finalize = kassa_parts_box_finalize;
  transfers_changed_signal = g_signal_new ("transfers-changed", KASSA_TYPE_PARTS_BOX, G_SIGNAL_RUN_LAST, 0,
                                           NULL, NULL, NULL, G_TYPE_NONE, 0);
}

static void
kassa_parts_box_init (KassaPartsBox *self)
{
  GtkBox *footer = GTK_BOX (gtk_box_new (GTK_ORIENTATION_HORIZONTAL, 6));

  self->parts = g_ptr_array_new_with_free_func (g_free);
  self->cards = GTK_BOX (gtk_box_new (GTK_ORIENTATION_VERTICAL, 9));
  self->status = g_object_new (GTK_TYPE_LABEL, "xalign", 0.0, "hexpand", TRUE, "wrap", TRUE, "wrap-mode",
                               PANGO_WRAP_WORD_CHAR, "margin-start", 12, NULL);
  self->add = g_object_new (GTK_TYPE_BUTTON, "label", _ ("Add Par_t"), "use-underline", TRUE, "has-frame",
                            FALSE, "valign", GTK_ALIGN_CENTER, NULL);
  g_signal_connect_swapped (self->add, "clicked", G_CALLBACK (on_add_clicked), self);
  gtk_box_append (footer, GTK_WIDGET (self->status));
  gtk_box_append (footer, self->add);
  gtk_box_append (GTK_BOX (self), GTK_WIDGET (self->cards));
  gtk_box_append (GTK_BOX (self), GTK_WIDGET (footer));
}

KassaPartsBox *
kassa_parts_box_new (KassaBook *book, GPtrArray *accounts)
{
  KassaPartsBox *self =
      g_object_new (KASSA_TYPE_PARTS_BOX, "orientation", GTK_ORIENTATION_VERTICAL, "spacing", 6, NULL);

  self->book = g_object_ref (book);
  self->accounts = g_ptr_array_ref (accounts);
  return self;
}

void
kassa_parts_box_set_total (KassaPartsBox *self, KassaAmount total, const KassaCurrency *currency,
                           const KassaAccount *account)
{
  self->account = account;
  self->total = total;
  self->currency = currency;
  for (guint i = 0; i < self->parts->len; i++)
    kassa_amount_row_set_currency (((Part *) self->parts->pdata[i])->amount, currency);
  update_status (self);
}

KassaAmount
kassa_parts_box_get_shared_amount (KassaPartsBox *self)
{
  return self->total - self->transferred;
}

GtkWidget *
kassa_parts_box_add (KassaPartsBox *self, const KassaSplit *split, int sign)
{
  GtkGrid *grid = g_object_new (GTK_TYPE_GRID, "css-classes", (const char *[]){ "card", "part", NULL },
                                "overflow", GTK_OVERFLOW_HIDDEN, NULL);
  Part *part = g_new0 (Part, 1);

  *part = (Part){ self, GTK_WIDGET (grid), .seen_category = split->seen_category };
  part->account = g_object_new (KASSA_TYPE_ACCOUNT_ROW, "title", _ ("Transfer With"), NULL);
  part->category = create_field (self, KASSA_TYPE_NAME_ROW, _ ("Category"), split->category);
  part->amount = create_field (self, KASSA_TYPE_AMOUNT_ROW, _ ("Amount"), NULL);
  part->note = create_field (self, ADW_TYPE_ENTRY_ROW, _ ("Note"), split->note);
  gtk_grid_attach (grid, wrap_in_list (part->account, TRUE), 0, 0, 1, 1);
  gtk_grid_attach (grid, wrap_in_list (part->category, TRUE), 0, 1, 1, 1);
  gtk_grid_attach (grid, wrap_in_list (part->amount, FALSE), 1, 0, 1, 2);
  gtk_grid_attach (grid, wrap_in_list (part->note, TRUE), 0, 2, 1, 1);
  gtk_grid_attach (grid, create_buttons (part, split->account.text[0] != '\0'), 1, 2, 1, 1);

  kassa_account_row_set_accounts (part->account, self->accounts);
  kassa_account_row_select (part->account, split->account.text);
  g_signal_connect_swapped (part->account, "notify::selected", G_CALLBACK (update_status), self);
  kassa_name_row_set_source (KASSA_NAME_ROW (part->category), self->book, KASSA_RECORD_CATEGORY);
  gtk_widget_set_size_request (GTK_WIDGET (part->amount), AMOUNT_WIDTH, -1);
  kassa_amount_row_set_currency (part->amount, self->currency);
  gtk_widget_set_valign (gtk_widget_get_parent (GTK_WIDGET (part->amount)), GTK_ALIGN_START);
  if (sign)
    kassa_amount_row_set_amount (part->amount, sign * split->amount);

  g_ptr_array_add (self->parts, part);
  gtk_box_append (self->cards, part->card);
  kassa_editor_name_entry_rows (part->card);
  update_status (self);
  return GTK_WIDGET (part->category);
}

gboolean
kassa_parts_box_read (KassaPartsBox *self, KassaEditor *editor, KassaDraft *draft, int sign)
{
  const Part *taker, *last = NULL;
  KassaAmount remainder = get_remainder (self, &taker);

  for (guint i = 0; i < self->parts->len; i++)
    {
      const Part *part = self->parts->pdata[i];
      g_autoptr (GError) error = NULL;
      KassaAmount amount = remainder;

      if (is_blank (part))
        continue;
      if (part != taker && !kassa_amount_row_get_amount (part->amount, &amount, &error))
        return kassa_editor_refuse (editor, part->amount, error->message);
      kassa_draft_append_split (
          draft, &(KassaSplit){ sign * amount, (char *) gtk_editable_get_text (part->category),
                                (char *) gtk_editable_get_text (part->note), part->seen_category,
                                get_part_account (part) ? get_part_account (part)->id : (KassaId){ "" } });
      last = part;
    }
  if (last && (taker ? remainder < 0 : remainder != 0))
    return kassa_editor_refuse (editor, last->amount, gtk_label_get_text (self->status));

  /* One part is just a category. */
  if (last && draft->splits->len == 1 && !*gtk_editable_get_text (last->note) && !get_part_account (last))
    {
      g_set_str (&draft->category, gtk_editable_get_text (last->category));
      g_clear_pointer (&draft->splits, g_array_unref);
    }
  return TRUE;
}
