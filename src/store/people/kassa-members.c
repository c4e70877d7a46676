#include "store/people/kassa-members.h"

#include "store/book/kassa-query-list.h"

static void
member_free (gpointer data)
{
  KassaMember *self = data;

  g_free (self->email);
  g_free (self);
}

static int
compare_members (gconstpointer a, gconstpointer b)
{
  const KassaMember *first = a, *second = b;

  return first->role != second->role ? (int) first->role - (int) second->role
                                     : strcmp (first->email, second->email);
}

GPtrArray *
kassa_members_load (KassaDb *db)
{
  g_autoptr (KassaSyncState) sharing = kassa_sync_state_load (db);
  g_autoptr (GPtrArray) records = kassa_record_load_all (db, KASSA_RECORD_MEMBER);
  GPtrArray *members = g_ptr_array_new_full (records->len, member_free);

  for (guint i = 0; i < records->len; i++)
    {
      const KassaRecord *record = records->pdata[i];
      const char *email = KASSA_GET (record->fields, member, email);
      KassaMember *member = g_new (KassaMember, 1);

      member->id = record->id;
      member->email = g_strdup (email ? email : record->id.text);
      member->role = kassa_role_from_string (KASSA_GET (record->fields, member, role));
      member->is_me = g_str_equal (record->id.text, sharing->user.text);
      g_ptr_array_add (members, member);
    }
  g_ptr_array_sort_values (members, compare_members);
  return members;
}

GListModel *
kassa_member_list_new (KassaBook *book)
{
  static const KassaListQuery query = { KASSA_TOPIC_SHARING | KASSA_TOPIC_RECORDS (KASSA_RECORD_MEMBER),
                                        member_free, kassa_members_load };

  return kassa_query_list_new (book, &query);
}
