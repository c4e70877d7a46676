#include "ui/editor/kassa-booking-editor-shares.h"

#include "model/kassa-text.h"
#include "store/kassa-queries.h"
#include "ui/widgets/kassa-amount-row.h"
#include "ui/widgets/kassa-rows.h"

#include <glib/gi18n.h>

/* In the order of the list. */
typedef enum
{
  AS_USUAL,
  WITH_NOBODY,
  EQUALLY,
  BY_SHARES,
  BY_AMOUNTS,
} Method;

typedef struct
{
  KassaNamed named;
  gboolean is_new;
  gboolean has_account;
  AdwActionRow *row;
  GtkCheckButton *check;
  GtkSpinButton *weight;
  GtkLabel *share;
  KassaAmountRow *exact;
} Person;

struct _KassaSharesBox
{
  GtkBox parent_instance;

  GtkListBox *list;
  AdwComboRow *payer;
  GtkStringList *payers;
  AdwSwitchRow *from_account;
  AdwSwitchRow *personal;
  AdwComboRow *method;
  GtkEditable *new_person_row;
  GtkLabel *status;
  GtkWidget *publishing_note;

  KassaBook *book;
  GPtrArray *people;           /* in the order of `payers`, after the account */
  const KassaAccount *account; /* NULL until the box is filled */
  const KassaCurrency *currency;
  KassaId owner; /* who pays when the account does */
  KassaAmount amount;
  GArray *usual;
};

G_DEFINE_FINAL_TYPE (KassaSharesBox, kassa_shares_box, GTK_TYPE_BOX)

static guint payer_changed_signal;

static void
named_free (gpointer data)
{
  g_free (((KassaNamed *) data)->name);
  g_free (data);
}

static Person *
find_person (KassaSharesBox *self, const KassaId *id, guint *index)
{
  for (guint i = 0; i < self->people->len; i++)
    if (g_str_equal (((Person *) self->people->pdata[i])->named.id.text, id->text))
      {
        if (index)
          *index = i;
        return self->people->pdata[i];
      }
  return NULL;
}

static const Person *
get_chosen_payer (KassaSharesBox *self)
{
  guint selected = adw_combo_row_get_selected (self->payer);

  return selected > 0 && selected <= self->people->len ? self->people->pdata[selected - 1] : NULL;
}

static gboolean
is_owner (KassaSharesBox *self, const Person *person)
{
  return person && g_str_equal (person->named.id.text, self->owner.text);
}

static gboolean
could_use_account (KassaSharesBox *self, const Person *person)
{
  return person && ((self->owner.text[0] == '\0' && !person->has_account) || is_owner (self, person));
}

static gboolean
is_joint (KassaSharesBox *self)
{
  return !get_chosen_payer (self) && self->owner.text[0] == '\0';
}

/* The household is the payer of a personal purchase. */
static gboolean
has_payer (KassaSharesBox *self)
{
  return !is_joint (self) || adw_switch_row_get_active (self->personal);
}

/* The KassaShare as entered, with amounts that have no sign. */
static GArray *
collect_shares (KassaSharesBox *self, Method method)
{
  GArray *shares = g_array_new (FALSE, FALSE, sizeof (KassaShare));

  for (guint i = 0; i < self->people->len; i++)
    {
      const Person *person = self->people->pdata[i];
      KassaShare share = { person->named.id, method == EQUALLY ? gtk_check_button_get_active (person->check)
                                             : method == BY_SHARES
                                                 ? gtk_spin_button_get_value_as_int (person->weight)
                                                 : 0 };

      if (share.weight > 0
          || (method == BY_AMOUNTS && kassa_amount_row_get_amount (person->exact, &share.amount, NULL)))
        g_array_append_val (shares, share);
    }
  if (method != BY_AMOUNTS && shares->len > 0)
    kassa_shares_divide (&g_array_index (shares, KassaShare, 0), shares->len, ABS (self->amount));
  return shares;
}

static KassaAmount
get_remainder (KassaSharesBox *self, GArray *shares)
{
  KassaAmount remainder = ABS (self->amount);

  for (guint i = 0; i < shares->len; i++)
    kassa_amount_add (&remainder, -g_array_index (shares, KassaShare, i).amount, NULL);
  return remainder;
}

static char *
describe_status (KassaSharesBox *self, Method method, GArray *shares)
{
  if (self->people->len == 0)
    return g_strdup (_ ("Add yourself and those you share with. They need no login."));
  if (!has_payer (self))
    return g_strdup (_ ("What the household buys for itself makes no debt"));
  if (method == AS_USUAL && !shares)
    return g_strdup (_ ("No usual shares apply to this booking"));
  if (method != BY_AMOUNTS)
    return NULL;

  KassaAmount remainder = get_remainder (self, shares);
  g_autofree char *amount = kassa_amount_format (ABS (remainder), self->currency, KASSA_AMOUNT_FORMAT_SYMBOL);
  if (remainder == 0)
    return g_strdup (_ ("The shares add up"));
  if (remainder > 0 && is_joint (self))
    return g_strdup_printf (_ ("The other %s is the household’s"), amount);
  return g_strdup_printf (remainder > 0 ? _ ("%s left to assign") : _ ("The shares are %s too much"), amount);
}

static void on_payer_changed (KassaSharesBox *self);

/* The first choice of payer is the booking's account. */
static void
rename_account_choice (KassaSharesBox *self, const char *label)
{
  guint selected = adw_combo_row_get_selected (self->payer);

  if (g_str_equal (gtk_string_list_get_string (self->payers, 0), label))
    return;
  g_signal_handlers_block_by_func (self->payer, on_payer_changed, self);
  gtk_string_list_splice (self->payers, 0, 1, (const char *[]){ label, NULL });
  adw_combo_row_set_selected (self->payer, selected);
  g_signal_handlers_unblock_by_func (self->payer, on_payer_changed, self);
}

static void
update_payer (KassaSharesBox *self)
{
  const Person *chosen = get_chosen_payer (self), *owner = find_person (self, &self->owner, NULL);
  g_autofree char *from = g_strdup_printf (_ ("From “%s”"), self->account->name);
  /* Translators: %s is a person. */
  g_autofree char *transfer_hint =
      chosen && !owner ? g_strdup_printf (_ ("Makes %s the account’s owner"), chosen->named.name) : NULL;
  /* Translators: %s is a person. */
  g_autofree char *account_choice =
      owner ? g_strdup_printf (_ ("%s’s Account"), owner->named.name) : g_strdup (_ ("The Household"));

  rename_account_choice (self, account_choice);
  adw_action_row_set_subtitle (ADW_ACTION_ROW (self->payer),
                               kassa_shares_box_is_outside (self)
                                   ? _ ("With money that is in none of the book’s accounts")
                               : !chosen ? from
                                         : "");
  adw_preferences_row_set_title (ADW_PREFERENCES_ROW (self->from_account), from);
  adw_action_row_set_subtitle (ADW_ACTION_ROW (self->from_account), transfer_hint ? transfer_hint : "");
  gtk_widget_set_visible (GTK_WIDGET (self->payer), self->people->len > 0);
  gtk_widget_set_visible (GTK_WIDGET (self->from_account), could_use_account (self, chosen));
  gtk_widget_set_visible (GTK_WIDGET (self->personal), is_joint (self) && self->people->len > 0);
  gtk_widget_set_visible (GTK_WIDGET (self->method), has_payer (self));
}

static void
update_view (KassaSharesBox *self)
{
  if (!self->account)
    return;

  Method method = has_payer (self) ? adw_combo_row_get_selected (self->method) : WITH_NOBODY;
  g_autoptr (GArray) entered = method >= EQUALLY ? collect_shares (self, method) : NULL;
  GArray *shares = method == AS_USUAL ? self->usual : entered;
  g_autofree char *status = describe_status (self, method, shares);

  gboolean publishes =
      shares && self->account->scope == KASSA_SCOPE_PRIVATE && !kassa_shares_box_is_outside (self);

  update_payer (self);
  kassa_label_show_text (self->status, status);
  gtk_widget_set_visible (self->publishing_note, publishes);
  for (guint i = 0; i < self->people->len; i++)
    {
      const Person *person = self->people->pdata[i];
      const KassaShare *share = NULL;

      for (guint j = 0; shares && j < shares->len; j++)
        if (g_str_equal (g_array_index (shares, KassaShare, j).person.text, person->named.id.text))
          share = &g_array_index (shares, KassaShare, j);
      kassa_label_show_amount (person->share, share ? ABS (share->amount) : 0, self->currency);
      kassa_amount_row_set_currency (person->exact, self->currency);
      adw_action_row_set_activatable_widget (person->row,
                                             method == EQUALLY ? GTK_WIDGET (person->check) : NULL);
      gtk_widget_set_visible (GTK_WIDGET (person->row),
                              method == EQUALLY || method == BY_SHARES || (method == AS_USUAL && share));
      gtk_widget_set_visible (GTK_WIDGET (person->check), method == EQUALLY);
      gtk_widget_set_visible (GTK_WIDGET (person->weight), method == BY_SHARES);
      gtk_widget_set_visible (GTK_WIDGET (person->exact), method == BY_AMOUNTS);
    }
}

static void
emit_payer_changed (KassaSharesBox *self)
{
  g_signal_emit (self, payer_changed_signal, 0);
}

static void
on_payer_changed (KassaSharesBox *self)
{
  if (!self->account)
    return;
  adw_switch_row_set_active (self->from_account, is_owner (self, get_chosen_payer (self)));
  emit_payer_changed (self);
}

/* A personal purchase is seldom for everyone, so nobody is ticked at first. */
static void
on_personal_changed (KassaSharesBox *self)
{
  if (!self->account)
    return;
  if (adw_switch_row_get_active (self->personal))
    adw_combo_row_set_selected (self->method, EQUALLY);
  for (guint i = 0; i < self->people->len; i++)
    gtk_check_button_set_active (((Person *) self->people->pdata[i])->check,
                                 !adw_switch_row_get_active (self->personal));
  update_view (self);
}

static Person *
add_person (KassaSharesBox *self, KassaId id, const char *name, gint64 weight)
{
  Person *person = g_new0 (Person, 1);

  person->named = (KassaNamed){ id, g_strdup (name ? name : _ ("Someone")) };
  name = person->named.name;
  person->row =
      g_object_new (ADW_TYPE_ACTION_ROW, "use-markup", FALSE, "title-lines", 1, "focusable", FALSE, NULL);
  person->exact = g_object_new (KASSA_TYPE_AMOUNT_ROW, "use-markup", FALSE, "activates-default", TRUE, NULL);
  person->check =
      g_object_new (GTK_TYPE_CHECK_BUTTON, "active", weight > 0, "valign", GTK_ALIGN_CENTER, NULL);
  person->weight = GTK_SPIN_BUTTON (gtk_spin_button_new_with_range (0, KASSA_MAX_WEIGHT, 1));
  person->share = g_object_new (GTK_TYPE_LABEL, "css-classes", (const char *[]){ "numeric", NULL }, NULL);
  g_object_set (person->weight, "value", (double) weight, "width-chars", 2, "max-width-chars", 3, "valign",
                GTK_ALIGN_CENTER, "activates-default", TRUE, NULL);
  adw_preferences_row_set_title (ADW_PREFERENCES_ROW (person->row), name);
  adw_preferences_row_set_title (ADW_PREFERENCES_ROW (person->exact), name);
  kassa_set_accessible_label (person->check, name);
  kassa_set_accessible_label (person->weight, name);
  kassa_editor_name_entry_rows (GTK_WIDGET (person->exact));
  kassa_amount_row_set_currency (person->exact, self->currency);
  adw_action_row_add_prefix (person->row, GTK_WIDGET (person->check));
  adw_action_row_add_suffix (person->row, GTK_WIDGET (person->share));
  adw_action_row_add_suffix (person->row, GTK_WIDGET (person->weight));
  g_signal_connect_swapped (person->check, "toggled", G_CALLBACK (update_view), self);
  g_signal_connect_swapped (person->weight, "value-changed", G_CALLBACK (update_view), self);
  g_signal_connect_swapped (person->exact, "changed", G_CALLBACK (update_view), self);

  int end = gtk_list_box_row_get_index (GTK_LIST_BOX_ROW (self->new_person_row));
  gtk_list_box_insert (self->list, GTK_WIDGET (person->exact), end);
  gtk_list_box_insert (self->list, GTK_WIDGET (person->row), end);
  g_ptr_array_add (self->people, person);
  gtk_string_list_append (self->payers, name);
  return person;
}

static void
on_person_entered (KassaSharesBox *self)
{
  g_autofree char *name = kassa_text_collapse_spaces (gtk_editable_get_text (self->new_person_row));
  g_autofree char *folded = kassa_text_fold (gtk_editable_get_text (self->new_person_row));
  gboolean listed = *folded == '\0';

  for (guint i = 0; i < self->people->len; i++)
    {
      g_autofree char *other = kassa_text_fold (((Person *) self->people->pdata[i])->named.name);

      listed |= g_str_equal (other, folded);
    }
  if (listed && !*gtk_editable_get_text (self->new_person_row))
    return;
  if (!listed)
    add_person (self, kassa_id_new (), name, 1)->is_new = TRUE;
  if (!listed && adw_combo_row_get_selected (self->method) < EQUALLY)
    adw_combo_row_set_selected (self->method, EQUALLY);
  gtk_editable_set_text (self->new_person_row, "");
  update_view (self);
}

/* People keep the order of their shares, which decides who gets an odd cent. */
static Method
add_sharers (KassaSharesBox *self, KassaBook *book, const KassaDraft *draft)
{
  Method method = EQUALLY;

  for (guint i = 0; i < draft->shares->len; i++)
    {
      const KassaShare *share = &g_array_index (draft->shares, KassaShare, i);

      if (g_str_equal (share->person.text, KASSA_HOUSEHOLD_ID))
        continue;

      g_autofree char *name = kassa_book_dup_record_name (book, share->person.text);
      const Person *person = add_person (self, share->person, name, MAX (share->weight, 1));

      if (share->weight == 0)
        kassa_amount_row_set_amount (
            person->exact, kassa_draft_get_shared_amount (draft) > 0 ? share->amount : -share->amount);
      if (share->weight != 1)
        method = share->weight > 0 ? BY_SHARES : BY_AMOUNTS;
    }
  return method;
}

static void
mark_account_owners (KassaSharesBox *self, KassaBook *book)
{
  g_autoptr (GPtrArray) accounts = kassa_book_load_accounts (book);

  for (guint i = 0; i < accounts->len; i++)
    {
      Person *owner = find_person (self, &((const KassaAccount *) accounts->pdata[i])->owner, NULL);

      if (owner)
        owner->has_account = TRUE;
    }
}

static void
kassa_shares_box_dispose (GObject *object)
{
  KASSA_SHARES_BOX (object)->account = NULL;
  gtk_widget_dispose_template (GTK_WIDGET (object), KASSA_TYPE_SHARES_BOX);

  G_OBJECT_CLASS (kassa_shares_box_parent_class)->dispose (object);
}

static void
kassa_shares_box_finalize (GObject *object)
{
  KassaSharesBox *self = KASSA_SHARES_BOX (object);

  g_clear_pointer (&self->usual, g_array_unref);
  g_ptr_array_unref (self->people);
  g_object_unref (self->book);

  G_OBJECT_CLASS (kassa_shares_box_parent_class)->finalize (object);
}

static void
kassa_shares_box_class_init (KassaSharesBoxClass *klass)
{
  GtkWidgetClass *widget_class = GTK_WIDGET_CLASS (klass);

  G_OBJECT_CLASS (klass)->dispose = kassa_shares_box_dispose;
  G_OBJECT_CLASS (klass)->finalize = kassa_shares_box_finalize;
  payer_changed_signal = g_signal_new ("payer-changed", KASSA_TYPE_SHARES_BOX, G_SIGNAL_RUN_LAST, 0, NULL,
                                       NULL, NULL, G_TYPE_NONE, 0);

  gtk_widget_class_set_template_from_resource (widget_class,
                                               "/kassa/ui/editor/kassa-booking-editor-shares.ui");
  gtk_widget_class_bind_template_child (widget_class, KassaSharesBox, list);
  gtk_widget_class_bind_template_child (widget_class, KassaSharesBox, payer);
  gtk_widget_class_bind_template_child (widget_class, KassaSharesBox, payers);
  gtk_widget_class_bind_template_child (widget_class, KassaSharesBox, from_account);
  gtk_widget_class_bind_template_child (widget_class, KassaSharesBox, personal);
  gtk_widget_class_bind_template_child (widget_class, KassaSharesBox, method);
  gtk_widget_class_bind_template_child (widget_class, KassaSharesBox, new_person_row);
  gtk_widget_class_bind_template_child (widget_class, KassaSharesBox, status);
  gtk_widget_class_bind_template_child (widget_class, KassaSharesBox, publishing_note);
  gtk_widget_class_bind_template_callback (widget_class, on_payer_changed);
  gtk_widget_class_bind_template_callback (widget_class, on_personal_changed);
  gtk_widget_class_bind_template_callback (widget_class, emit_payer_changed);
  gtk_widget_class_bind_template_callback (widget_class, on_person_entered);
  gtk_widget_class_bind_template_callback (widget_class, update_view);
}

static void
kassa_shares_box_init (KassaSharesBox *self)
{
  self->people = g_ptr_array_new_with_free_func (named_free);
  gtk_widget_init_template (GTK_WIDGET (self));
}

KassaSharesBox *
kassa_shares_box_new (KassaBook *book, const KassaDraft *draft, const KassaCurrency *currency)
{
  KassaSharesBox *self = g_object_new (KASSA_TYPE_SHARES_BOX, NULL);
  g_autoptr (GPtrArray) everyone = kassa_book_load_names (book, KASSA_RECORD_PERSON);
  g_autoptr (GArray) usual = kassa_book_load_usual_shares (book, &(KassaDate){ 0 });
  gboolean given = draft && draft->shares && draft->share_mode == KASSA_SHARED_AS_GIVEN;
  Method method = draft && draft->share_mode == KASSA_SHARED_WITH_NOBODY ? WITH_NOBODY
                  : draft || usual                                       ? AS_USUAL
                                                                         : EQUALLY;
  guint index = 0;

  self->book = g_object_ref (book);
  self->currency = currency;
  if (given)
    method = add_sharers (self, book, draft);
  for (guint i = 0; i < everyone->len; i++)
    {
      const KassaNamed *named = everyone->pdata[i];

      if (!named->archived && !find_person (self, &named->id, NULL))
        add_person (self, named->id, named->name, !given);
    }
  if (draft && g_str_equal (draft->payer.text, KASSA_HOUSEHOLD_ID))
    adw_switch_row_set_active (self->personal, TRUE);
  else if (draft && draft->payer.text[0] && !find_person (self, &draft->payer, NULL))
    {
      g_autofree char *name = kassa_book_dup_record_name (book, draft->payer.text);

      add_person (self, draft->payer, name, 0);
    }
  if (draft && !draft->account.text[0] && find_person (self, &draft->payer, &index))
    adw_combo_row_set_selected (self->payer, index + 1);
  mark_account_owners (self, book);
  adw_combo_row_set_selected (self->method, method);
  kassa_editor_name_entry_rows (GTK_WIDGET (self->new_person_row));
  return self;
}

void
kassa_shares_box_follow (KassaSharesBox *self, const KassaDraft *booking, const KassaAccount *account,
                         const KassaCurrency *currency)
{
  KassaBook *book = self->book;
  const Person *chosen = get_chosen_payer (self);
  KassaDraft paid = *booking;

  self->account = account;
  self->currency = currency;
  self->amount = booking->amount;
  paid.share_mode = KASSA_SHARED_AS_GIVEN;
  paid.account = account->id;
  paid.payer = (KassaId){ "" };
  self->owner = kassa_book_choose_payer (book, &paid);
  if (chosen && (kassa_shares_box_is_outside (self) || !is_owner (self, chosen)))
    {
      paid.account = (KassaId){ "" };
      paid.payer = chosen->named.id;
    }
  g_clear_pointer (&self->usual, g_array_unref);
  self->usual = kassa_draft_get_usual_shares (book, &paid);
  update_view (self);
}

gboolean
kassa_shares_box_is_outside (KassaSharesBox *self)
{
  const Person *chosen = get_chosen_payer (self);

  return chosen && !(could_use_account (self, chosen) && adw_switch_row_get_active (self->from_account));
}

GtkWidget *
kassa_shares_box_get_first_field (KassaSharesBox *self)
{
  return self->people->len == 0 ? GTK_WIDGET (self->new_person_row)
                                : GTK_WIDGET (has_payer (self) ? self->method : self->payer);
}

static gboolean
read_shares (KassaSharesBox *self, KassaEditor *editor, KassaDraft *draft, Method method)
{
  KassaAmountRow *last = NULL;

  for (guint i = 0; i < self->people->len; i++)
    {
      const Person *person = self->people->pdata[i];
      g_autoptr (GError) error = NULL;

      gtk_spin_button_update (person->weight);
      if (method != BY_AMOUNTS || kassa_amount_row_is_empty (person->exact))
        continue;
      last = person->exact;
      if (!kassa_amount_row_get_amount (last, &(KassaAmount){ 0 }, &error))
        return kassa_editor_refuse (editor, last, error->message);
    }

  g_autoptr (GArray) shares = collect_shares (self, method);
  if (shares->len == 0)
    return kassa_editor_refuse (editor, NULL, _ ("Choose at least one person to share with"));
  if (get_remainder (self, shares) < 0 || (get_remainder (self, shares) > 0 && !is_joint (self)))
    return kassa_editor_refuse (editor, last, gtk_label_get_text (self->status));
  for (guint i = 0; i < shares->len; i++)
    {
      const KassaShare *share = &g_array_index (shares, KassaShare, i);

      kassa_draft_add_share (draft, share->person.text, share->weight,
                             kassa_draft_get_shared_amount (draft) > 0 ? share->amount : -share->amount);
    }
  return TRUE;
}

gboolean
kassa_shares_box_read (KassaSharesBox *self, KassaEditor *editor, KassaDraft *draft, KassaSharesSetup *setup)
{
  on_person_entered (self);

  const Person *chosen = get_chosen_payer (self);
  Method method = has_payer (self) ? adw_combo_row_get_selected (self->method) : WITH_NOBODY;

  draft->share_mode = method == AS_USUAL ? KASSA_SHARED_AS_USUAL : KASSA_SHARED_WITH_NOBODY;
  if (method >= EQUALLY && !read_shares (self, editor, draft, method))
    return FALSE;
  if (kassa_shares_box_is_outside (self))
    {
      draft->account = (KassaId){ "" };
      draft->payer = chosen->named.id;
    }
  else if (chosen && !is_owner (self, chosen))
    setup->new_owner = chosen->named.id;

  setup->new_people = g_ptr_array_new_with_free_func (named_free);
  for (guint i = 0; i < self->people->len; i++)
    {
      const Person *person = self->people->pdata[i];

      if (person->is_new)
        g_ptr_array_add (setup->new_people,
                         g_memdup2 (&(KassaNamed){ person->named.id, g_strdup (person->named.name) },
                                    sizeof (KassaNamed)));
    }
  return TRUE;
}
