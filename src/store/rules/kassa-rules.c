#include "store/rules/kassa-rules.h"

#include "model/kassa-error.h"
#include "model/kassa-text.h"
#include "store/accounts/kassa-accounts.h"
#include "store/book/kassa-book-private.h"
#include "store/book/kassa-names.h"
#include "store/book/kassa-query-list.h"
#include "store/book/kassa-settings.h"
#include "store/bookings/kassa-bookings.h"

#include <glib/gi18n.h>

const char *const kassa_direction_names[] = { "any", "out", "in", NULL };

KassaRule *
kassa_rule_new (void)
{
  return g_new0 (KassaRule, 1);
}

void
kassa_rule_free (KassaRule *self)
{
  g_free (self->if_payee);
  g_free (self->if_text);
  g_free (self->payee);
  g_free (self->category);
  g_free (self->tags);
  g_clear_pointer (&self->seen_fields, json_object_unref);
  g_free (self);
}

static KassaRule *
from_record (KassaDb *db, const KassaRecord *record)
{
  JsonObject *fields = record->fields, *range = KASSA_GET (fields, rule, range);
  int direction = kassa_text_find (kassa_direction_names, KASSA_GET (fields, rule, direction));
  KassaRule rule = {
    .id = record->id,
    .position = KASSA_GET (fields, rule, position),
    .if_payee = g_strdup (KASSA_GET (fields, rule, if_payee)),
    .if_text = g_strdup (KASSA_GET (fields, rule, if_text)),
    .if_account = kassa_id_from_string (KASSA_GET (fields, rule, if_account)),
    .direction = MAX (direction, KASSA_DIRECTION_ANY),
    .least = KASSA_GET (range, range, least),
    .most = KASSA_GET (range, range, most),
    .currency = kassa_currency_lookup (KASSA_GET (range, range, currency), NULL),
    .payee = kassa_names_dup (db, KASSA_GET (fields, rule, payee)),
    .category = kassa_names_dup (db, KASSA_GET (fields, rule, category)),
    .tags = kassa_bookings_join_tags (db, KASSA_GET (fields, rule, tags)),
    .transfer = kassa_id_from_string (KASSA_GET (fields, rule, transfer)),
    .seen_fields = json_object_ref (fields),
  };

  return g_memdup2 (&rule, sizeof rule);
}

KassaRule *
kassa_rule_load (KassaDb *db, const char *id, GError **error)
{
  g_autoptr (KassaRecord) record = kassa_record_require (db, KASSA_RECORD_RULE, id, error);

  return record ? from_record (db, record) : NULL;
}

KassaRule *
kassa_rule_propose (KassaBook *book, const char *booking, GError **error)
{
  g_autoptr (KassaDraft) draft = kassa_draft_load (kassa_book_get_db (book), booking, error);

  if (!draft)
    return NULL;

  KassaRule *self = kassa_rule_new ();
  self->if_payee = g_strdup (draft->payee);
  if (!draft->payee)
    self->if_text = kassa_text_collapse_spaces (draft->bank_text ? draft->bank_text : draft->note);
  self->category = g_strdup (draft->category);
  self->tags = g_strdup (draft->tags);
  self->transfer = draft->to_account;
  if (draft->to_account.text[0])
    self->if_account = draft->account;
  return self;
}

const KassaCurrency *
kassa_rule_get_account_currency (KassaDb *db, const char *account)
{
  g_autoptr (KassaAccount) found = *account ? kassa_account_load (db, account, NULL) : NULL;

  return found ? found->currency : kassa_settings_get_currency (db);
}

static void
add_phrase (GString *text, const char *phrase)
{
  g_string_append_printf (text, "%s%s", text->len > 0 ? " · " : "", phrase);
}

#define add_printed(text, ...)                                                                               \
  G_STMT_START                                                                                               \
  {                                                                                                          \
    g_autofree char *phrase_ = g_strdup_printf (__VA_ARGS__);                                                \
    add_phrase ((text), phrase_);                                                                            \
  }                                                                                                          \
  G_STMT_END

static char *
dup_account_name (KassaDb *db, const KassaId *account)
{
  char *name = kassa_names_dup (db, account->text);

  return name ? name : g_strdup (_ ("(unknown)"));
}

static void
describe_range (GString *text, const KassaRule *self)
{
  g_autofree char *least = kassa_amount_format (self->least, self->currency, KASSA_AMOUNT_FORMAT_SYMBOL);
  g_autofree char *most = kassa_amount_format (self->most, self->currency, KASSA_AMOUNT_FORMAT_SYMBOL);

  if (self->least == self->most)
    add_printed (text, _ ("Exactly %s"), least);
  else if (self->least && self->most)
    /* Translators: two amounts. */
    add_printed (text, _ ("From %s to %s"), least, most);
  else if (self->least)
    add_printed (text, _ ("At least %s"), least);
  else
    add_printed (text, _ ("At most %s"), most);
}

char *
kassa_rule_describe_conditions (KassaBook *book, const KassaRule *self)
{
  GString *text = g_string_new (NULL);
  g_autofree char *account = dup_account_name (kassa_book_get_db (book), &self->if_account);

  if (self->if_payee)
    add_printed (text, _ ("Payee contains “%s”"), self->if_payee);
  if (self->if_text)
    add_printed (text, _ ("Text contains “%s”"), self->if_text);
  if (self->direction != KASSA_DIRECTION_ANY)
    add_phrase (text, self->direction == KASSA_DIRECTION_IN ? _ ("Money in") : _ ("Money out"));
  if (self->currency)
    describe_range (text, self);
  if (self->if_account.text[0])
    add_printed (text, _ ("In the account “%s”"), account);
  return g_string_free_and_steal (text);
}

char *
kassa_rule_describe_effects (KassaBook *book, const KassaRule *self)
{
  GString *text = g_string_new (NULL);
  g_autofree char *account = dup_account_name (kassa_book_get_db (book), &self->transfer);

  if (self->payee)
    add_printed (text, _ ("Payee: %s"), self->payee);
  if (self->category)
    add_printed (text, _ ("Category: %s"), self->category);
  if (self->tags)
    add_printed (text, _ ("Tags: %s"), self->tags);
  if (self->transfer.text[0])
    add_printed (text, _ ("Transfer with “%s”"), account);
  return g_string_free_and_steal (text);
}

static gboolean
set_conditions (const KassaRule *self, JsonObject *changes, GError **error)
{
  g_autofree char *payee = kassa_text_collapse_spaces (self->if_payee),
                  *text = kassa_text_collapse_spaces (self->if_text);
  gboolean has_range = self->least || self->most;

  if (!*payee && !*text && !self->if_account.text[0] && !has_range)
    return kassa_fail (error, KASSA_ERROR_INVALID,
                       _ ("A rule needs a payee, a text, an amount or an account to look for"));
  if (self->least < 0 || self->most < 0)
    return kassa_fail (error, KASSA_ERROR_INVALID,
                       _ ("A rule’s amounts have no sign; choose money in or money out instead"));
  if (self->most && self->least > self->most)
    return kassa_fail (error, KASSA_ERROR_INVALID, _ ("The least amount is more than the greatest"));

  JsonObject *range =
      has_range ? kassa_json_new_strings (KASSA_KEY (range, currency), self->currency->code, NULL) : NULL;
  if (self->least)
    KASSA_SET (range, range, least, self->least);
  if (self->most)
    KASSA_SET (range, range, most, self->most);
  KASSA_SET (changes, rule, range, range);
  KASSA_SET (changes, rule, if_payee, payee);
  KASSA_SET (changes, rule, if_text, text);
  KASSA_SET (changes, rule, if_account, self->if_account.text);
  KASSA_SET (changes, rule, direction, self->direction ? kassa_direction_names[self->direction] : NULL);
  return TRUE;
}

static gboolean
set_effects (KassaTransaction *transaction, const KassaRule *self, JsonObject *changes, GError **error)
{
  KassaId payee, category;

  if (!kassa_names_ensure (transaction, KASSA_RECORD_PAYEE, self->payee, NULL, &payee, error)
      || !kassa_names_ensure (transaction, KASSA_RECORD_CATEGORY, self->category, NULL, &category, error)
      || !kassa_bookings_set_tags (transaction, changes, self->tags, error))
    return FALSE;
  KASSA_SET (changes, rule, payee, payee.text);
  KASSA_SET (changes, rule, category, category.text);
  KASSA_SET (changes, rule, transfer, self->transfer.text);
  if (self->transfer.text[0] && g_str_equal (self->transfer.text, self->if_account.text))
    return kassa_fail (error, KASSA_ERROR_INVALID, _ ("A transfer needs two different accounts"));
  return payee.text[0] || category.text[0] || self->transfer.text[0] || KASSA_GET_NODE (changes, rule, tags)
         || kassa_fail (error, KASSA_ERROR_INVALID,
                        _ ("A rule needs a payee, a category, tags or a transfer to set"));
}

gboolean
kassa_rule_save (KassaTransaction *transaction, gpointer rule, GError **error)
{
  KassaRule *self = rule;
  g_autoptr (JsonObject) changes = json_object_new ();

  if (!set_conditions (self, changes, error) || !set_effects (transaction, self, changes, error))
    return FALSE;
  if (self->seen_fields)
    return kassa_transaction_edit (transaction, KASSA_RECORD_RULE, self->id.text, changes, self->seen_fields,
                                   error);

  if (self->id.text[0] == '\0')
    self->id = kassa_id_new ();
  KASSA_SET (changes, rule, position,
             1
                 + kassa_db_get_int (kassa_transaction_get_db (transaction),
                                     "SELECT max (fields ->> 'position') FROM records WHERE type = 'rule'"));
  return kassa_transaction_upsert (transaction, KASSA_RECORD_RULE, self->id.text, changes, NULL, error);
}

static int
compare_rules (gconstpointer a, gconstpointer b)
{
  const KassaRule *first = a, *second = b;

  if (first->position != second->position)
    return first->position < second->position ? -1 : 1;
  return strcmp (first->id.text, second->id.text);
}

GPtrArray *
kassa_rules_load (KassaDb *db)
{
  g_autoptr (GPtrArray) records = kassa_record_load_all (db, KASSA_RECORD_RULE);
  GPtrArray *rules = g_ptr_array_new_full (records->len, (GDestroyNotify) kassa_rule_free);

  for (guint i = 0; i < records->len; i++)
    g_ptr_array_add (rules, from_record (db, records->pdata[i]));
  g_ptr_array_sort_values (rules, compare_rules);
  return rules;
}

GListModel *
kassa_rule_list_new (KassaBook *book)
{
  static const KassaListQuery query = { KASSA_TOPIC_NAMES | KASSA_TOPIC_RECORDS (KASSA_RECORD_RULE),
                                        (GDestroyNotify) kassa_rule_free, kassa_rules_load };

  return kassa_query_list_new (book, &query);
}

gboolean
kassa_rule_shift (KassaTransaction *transaction, gpointer shift, GError **error)
{
  const KassaRuleShift *self = shift;
  KassaDb *db = kassa_transaction_get_db (transaction);
  g_autoptr (KassaRule) requested = kassa_rule_load (db, self->id.text, error);
  g_autoptr (GPtrArray) rules = kassa_rules_load (db);
  gint64 from = 0, position = 0;

  if (!requested)
    return FALSE;
  while (from < rules->len && compare_rules (rules->pdata[from], requested) != 0)
    from++;

  gint64 to = CLAMP (from + self->step, 0, (gint64) rules->len - 1);
  /* Each place keeps its number. Two devices may have given one twice, and then later ones make room. */
  for (gint64 i = 0; i < rules->len; i++)
    {
      gint64 others_before = i - (i > to);
      const KassaRule *rule = rules->pdata[i == to ? from : others_before + (others_before >= from)];
      g_autoptr (JsonObject) changes = json_object_new ();

      position = MAX (position + 1, ((KassaRule *) rules->pdata[i])->position);
      KASSA_SET (changes, rule, position, position);
      if (position != rule->position
          && !kassa_transaction_edit (transaction, KASSA_RECORD_RULE, rule->id.text, changes, NULL, error))
        return FALSE;
    }
  return TRUE;
}
