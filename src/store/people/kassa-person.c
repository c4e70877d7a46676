#include "store/people/kassa-person.h"

#include "store/book/kassa-names.h"
#include "store/book/kassa-query-list.h"
#include "store/book/kassa-settings.h"
#include "store/people/kassa-members.h"
#include "store/people/kassa-people.h"

#define TOPICS                                                                                               \
  (KASSA_TOPIC_NAMES | KASSA_TOPIC_RECORDS (KASSA_RECORD_SETTLEMENT)                                         \
   | KASSA_TOPIC_RECORDS (KASSA_RECORD_BOOKING))

void
kassa_person_free (KassaPerson *self)
{
  g_free (self->name);
  g_free (self->email);
  g_clear_pointer (&self->balances, g_array_unref);
  g_free (self);
}

/* Settling up has each person only pay or only receive in a currency, and lists a currency's payments
 * together. */
static GArray *
sum_debts (KassaDb *db, GPtrArray *debts, const char *person)
{
  GArray *balances = g_array_new (FALSE, FALSE, sizeof (KassaPersonBalance));

  for (guint i = 0; i < debts->len; i++)
    {
      const KassaDebt *debt = debts->pdata[i];
      KassaPersonBalance *last =
          balances->len > 0 ? &g_array_index (balances, KassaPersonBalance, balances->len - 1) : NULL;
      int sign = g_str_equal (debt->to.text, person) - g_str_equal (debt->from.text, person);
      KassaPersonBalance balance = { debt->currency, sign * debt->amount };

      if (last && last->currency == debt->currency)
        kassa_db_add (db, &last->amount, balance.amount);
      else if (sign != 0)
        g_array_append_val (balances, balance);
    }
  return balances;
}

static KassaId
get_member (KassaDb *db, const char *person)
{
  g_autoptr (KassaRecord) record = kassa_record_load (db, KASSA_RECORD_PERSON, person);

  return kassa_id_from_string (record ? KASSA_GET (record->fields, person, member) : NULL);
}

GPtrArray *
kassa_persons_load (KassaDb *db)
{
  g_autoptr (GPtrArray) names = kassa_named_load (db, KASSA_RECORD_PERSON);
  g_autoptr (GPtrArray) members = kassa_members_load (db);
  g_autoptr (GPtrArray) debts = kassa_debts_load (db);
  GPtrArray *persons = g_ptr_array_new_with_free_func ((GDestroyNotify) kassa_person_free);

  for (guint i = 0; i < names->len; i++)
    {
      const KassaNamed *named = names->pdata[i];
      KassaPerson person = { named->id, g_strdup (named->name), named->archived,
                             get_member (db, named->id.text),
                             .balances = sum_debts (db, debts, named->id.text) };

      for (guint j = 0; j < members->len; j++)
        {
          const KassaMember *member = members->pdata[j];

          if (!g_str_equal (member->id.text, person.member.text))
            continue;
          g_set_str (&person.email, member->email);
          person.is_me = member->is_me;
        }
      g_ptr_array_add (persons, g_memdup2 (&person, sizeof person));
    }
  return persons;
}

GListModel *
kassa_person_list_new (KassaBook *book)
{
  static const KassaListQuery query = { TOPICS | KASSA_TOPIC_SHARING
                                            | KASSA_TOPIC_RECORDS (KASSA_RECORD_MEMBER),
                                        (GDestroyNotify) kassa_person_free, kassa_persons_load };

  return kassa_query_list_new (book, &query);
}

gboolean
kassa_person_save (KassaTransaction *transaction, KassaPerson *person, GError **error)
{
  KassaDb *db = kassa_transaction_get_db (transaction);
  g_autoptr (GPtrArray) others = kassa_record_load_all (db, KASSA_RECORD_PERSON);
  g_autoptr (JsonObject) changes = json_object_new ();
  g_autoptr (JsonObject) no_login = json_object_new ();

  if (!kassa_names_claim (db, KASSA_RECORD_PERSON, person->id.text, person->name, changes, error)
      || (!person->id.text[0] && !kassa_people_add (transaction, person->name, &person->id, error)))
    return FALSE;

  KASSA_UNSET (no_login, person, member);
  for (guint i = 0; i < others->len; i++)
    {
      const KassaRecord *other = others->pdata[i];

      if (g_strcmp0 (KASSA_GET (other->fields, person, member), person->member.text) == 0
          && !g_str_equal (other->id.text, person->id.text)
          && !kassa_transaction_edit (transaction, KASSA_RECORD_PERSON, other->id.text, no_login, NULL,
                                      error))
        return FALSE;
    }
  KASSA_SET (changes, person, archived, person->archived);
  KASSA_SET (changes, person, member, person->member.text);
  return kassa_transaction_edit (transaction, KASSA_RECORD_PERSON, person->id.text, changes, NULL, error);
}

static void
entry_free (gpointer data)
{
  KassaBalanceEntry *self = data;

  g_free (self->title);
  g_free (self->payer);
  g_free (self->icon);
  g_free (self->color);
  g_free (self);
}

static void
add_settlement_entries (KassaDb *db, const char *person, GPtrArray *entries)
{
  g_autoptr (GPtrArray) settlements = kassa_settlements_load (db);

  for (guint i = 0; i < settlements->len; i++)
    {
      const KassaDebt *payment = settlements->pdata[i];
      int sign = g_str_equal (payment->from.text, person) - g_str_equal (payment->to.text, person);

      if (sign == 0)
        continue;

      KassaBalanceEntry entry = { payment->id,
                                  TRUE,
                                  payment->date,
                                  g_strdup (payment->to_name),
                                  g_strdup (payment->from_name),
                                  .effect = { payment->currency, sign * payment->amount } };
      g_ptr_array_add (entries, g_memdup2 (&entry, sizeof entry));
    }
}

static int
compare_newest_first (gconstpointer a, gconstpointer b)
{
  return ((const KassaBalanceEntry *) b)->date - ((const KassaBalanceEntry *) a)->date;
}

static GPtrArray *
load_balance_entries (KassaDb *db, const char *person)
{
  GPtrArray *entries = g_ptr_array_new_with_free_func (entry_free);
  g_autofree char *household = kassa_names_dup (db, KASSA_HOUSEHOLD_ID);
  g_autoptr (KassaQuery) query = kassa_db_query (
      db,
      "WITH shared AS (SELECT day, booking, sum (iif (payer = ?1, -amount, amount)) AS effect FROM shares"
      "  WHERE (payer = ?1) <> (person = ?1) GROUP BY day, booking HAVING effect"
      "  ORDER BY day DESC, booking DESC LIMIT ?2)"
      " SELECT (SELECT id FROM records WHERE key = s.booking), s.day, coalesce (payee.name, c.name),"
      "  iif (p.payer, who.name, ?4), c.icon, c.color, coalesce (a.currency, ?3), effect"
      "  FROM shared s CROSS JOIN postings p ON p.day = s.day AND p.booking = s.booking AND p.side = 0"
      "  LEFT JOIN names payee ON payee.key = p.payee LEFT JOIN names c ON c.key = p.category"
      "  LEFT JOIN names who ON who.key = p.payer LEFT JOIN names a ON a.key = p.account"
      " ORDER BY s.day DESC, position DESC",
      DB_KEY (person), DB_INT (KASSA_MAX_BALANCE_ENTRIES), DB_TEXT (kassa_settings_get_currency (db)->code),
      DB_TEXT (household));

  add_settlement_entries (db, person, entries);
  while (kassa_query_next (query))
    {
      KassaBalanceEntry entry = {
        .id = kassa_id_from_string (kassa_query_text (query, 0)),
        .date = kassa_query_int (query, 1),
        .title = g_strdup (kassa_query_text (query, 2)),
        .payer = g_strdup (kassa_query_text (query, 3)),
        .icon = g_strdup (kassa_query_text (query, 4)),
        .color = g_strdup (kassa_query_text (query, 5)),
        .effect = { kassa_currency_lookup (kassa_query_text (query, 6), NULL), kassa_query_int (query, 7) },
      };

      g_ptr_array_add (entries, g_memdup2 (&entry, sizeof entry));
    }
  g_ptr_array_sort_values (entries, compare_newest_first);
  g_ptr_array_set_size (entries, MIN ((int) entries->len, KASSA_MAX_BALANCE_ENTRIES));
  return entries;
}

static GPtrArray *
load_entries (KassaDb *db, gconstpointer person)
{
  return load_balance_entries (db, ((const KassaId *) person)->text);
}

GListModel *
kassa_balance_entry_list_new (KassaBook *book, const char *person)
{
  static const KassaListQuery query = { TOPICS, entry_free, .load_with = load_entries };
  KassaId id = kassa_id_from_string (person);

  return kassa_query_list_new_with (book, &query, &id, sizeof id);
}
