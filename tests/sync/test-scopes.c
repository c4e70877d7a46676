/* Two members with two computers each use joint and private accounts, and move one account between the
 * scopes, while requests get lost and devices crash. Every private text has its owner's marker. KASSA_SEEDS
 * says how many seeds run and KASSA_FIRST_SEED where they start; KASSA_TRACE prints each step. */

#include "kassa-compare.h"
#include "kassa-harness.h"

#include "model/kassa-error.h"
#include "store/book/kassa-book-private.h"
#include "store/book/kassa-names.h"
#include "store/bookings/kassa-booking-writes.h"
#include "store/bookings/kassa-bookings.h"
#include "store/kassa-store.h"
#include "store/organize/kassa-scope-changes.h"
#include "store/people/kassa-people.h"
#include "store/replication/kassa-backlog.h"
#include "store/review/kassa-review.h"
#include "store/scopes/kassa-published-expenses.h"
#include "sync/kassa-sync-error.h"

#define N_MEMBERS 2
#define N_DEVICES 4 /* a device's member is its index modulo N_MEMBERS */
#define N_STEPS 90

/* The first member moves MOVING between the scopes. OWN is the private account of the member who acts. */
typedef enum
{
  JOINT,
  MOVING,
  OWN,
  N_ACCOUNT_ROLES,
} AccountRole;

/* Every booking of a payment has the amount get_amount() of its serial number, times a power of two. */
typedef struct
{
  guint serial;
  guint side_count;
  gboolean is_deleted;    /* on any device, and in any part */
  gboolean is_side_moved; /* a booking was given another account */
} Payment;

typedef struct
{
  GRand *rand;
  KassaBook *books[N_DEVICES];
  gboolean is_syncing[N_DEVICES];
  guint device; /* the one that acts */
  KassaId accounts[OWN + N_MEMBERS];
  KassaId people[N_MEMBERS];
  guint serial;
  guint commits_until_crash;
  GPtrArray *delayed;
  /* The notes that were saved and that nobody has knowingly replaced. */
  GHashTable *expected_notes;
  GArray *payments; /* of Payment */
} Simulation;

static const char *const markers[N_MEMBERS] = { "secretofann", "secretofben" };

static guint
roll_die (Simulation *self, guint side_count)
{
  return g_rand_int_range (self->rand, 0, (gint32) side_count);
}

static guint
get_member (const Simulation *self)
{
  return self->device % N_MEMBERS;
}

static void
trace_step (const Simulation *self, const char *action, const char *detail)
{
  if (g_getenv ("KASSA_TRACE"))
    g_printerr ("device %u: %s %s\n", self->device, action, detail ? detail : "");
}

static KassaId
choose_account (Simulation *self, KassaDb *db)
{
  AccountRole role = roll_die (self, N_ACCOUNT_ROLES);
  KassaId id = self->accounts[role == OWN ? OWN + get_member (self) : role];
  g_autofree char *name = kassa_names_dup (db, id.text);

  return name ? id : self->accounts[JOINT];
}

static gboolean
is_own_account (const Simulation *self, const KassaId *account)
{
  return g_str_equal (account->text, self->accounts[OWN + get_member (self)].text);
}

static void
set_text (Simulation *self, char **text, gboolean is_secret, guint number)
{
  g_free (*text);
  *text = g_strdup_printf ("%s %u.", is_secret ? markers[get_member (self)] : "plain", number);
}

static KassaAmount
get_amount (guint serial)
{
  return 100 * (2 * (KassaAmount) serial + 1);
}

static gboolean
has_payment_amount (const Payment *payment, KassaAmount amount)
{
  KassaAmount factor = ABS (amount) / get_amount (payment->serial);

  return factor > 0 && amount % get_amount (payment->serial) == 0 && (factor & (factor - 1)) == 0;
}

static Payment *
find_payment (const Simulation *self, KassaAmount amount)
{
  for (guint i = 0; i < self->payments->len; i++)
    if (has_payment_amount (&g_array_index (self->payments, Payment, i), amount))
      return &g_array_index (self->payments, Payment, i);
  g_error ("No payment has the amount %" G_GINT64_FORMAT, amount);
}

/* A join puts the notes of two bookings on separate lines. */
static void
forget_notes (Simulation *self, const KassaDraft *draft)
{
  g_auto (GStrv) notes = g_strsplit (draft->note ? draft->note : "", "\n", -1);

  for (guint i = 0; notes[i]; i++)
    g_hash_table_remove (self->expected_notes, notes[i]);
}

static void
enter_note (Simulation *self, KassaDraft *draft)
{
  gboolean is_secret = is_own_account (self, &draft->account) || is_own_account (self, &draft->to_account);

  forget_notes (self, draft);
  set_text (self, &draft->note, is_secret, ++self->serial);
  g_hash_table_add (self->expected_notes, g_strdup (draft->note));
  trace_step (self, draft->seen ? draft->id.text : "adds", draft->note);
}

static gboolean
add_booking (KassaTransaction *transaction, gpointer data, GError **error)
{
  Simulation *self = data;
  KassaDb *db = kassa_transaction_get_db (transaction);
  g_autoptr (KassaDraft) draft = kassa_draft_new ();
  KassaId other = choose_account (self, db);
  guint kind = roll_die (self, 4);

  draft->account = choose_account (self, db);
  draft->amount = -get_amount (self->serial);
  draft->share_mode = KASSA_SHARED_WITH_NOBODY;
  if (kind == 0 && !g_str_equal (other.text, draft->account.text))
    draft->to_account = other;
  else
    {
      gboolean is_shared = kind == 1 && !g_str_equal (draft->account.text, self->accounts[JOINT].text);
      gboolean is_secret = is_own_account (self, &draft->account);

      set_text (self, &draft->payee, is_secret && !is_shared, roll_die (self, 4));
      set_text (self, &draft->category, is_secret && !is_shared, roll_die (self, 3));
      set_text (self, &draft->tags, is_secret, roll_die (self, 3));
      for (guint i = 0; is_shared && i < N_MEMBERS; i++)
        kassa_draft_add_share (draft, self->people[i].text, 1, 0);
    }
  g_array_append_val (self->payments, ((Payment){ self->serial, draft->to_account.text[0] ? 2 : 1 }));
  enter_note (self, draft);
  return kassa_draft_save (transaction, draft, error);
}

static gboolean
change_booking (KassaTransaction *transaction, gpointer data, GError **error)
{
  Simulation *self = data;
  KassaDb *db = kassa_transaction_get_db (transaction);
  g_autofree char *id = kassa_db_dup_text (
      db,
      "SELECT id FROM records WHERE type = 'booking' AND NOT deleted AND fields -> 'joined' IS NULL ORDER BY id"
      " LIMIT 1 OFFSET ? % max (1, (SELECT count (*) FROM records WHERE type = 'booking' AND NOT deleted))",
      DB_INT (roll_die (self, 1000)));
  g_autoptr (KassaDraft) draft = id ? kassa_draft_load (db, id, NULL) : NULL;
  guint kind = roll_die (self, 8);

  if (!draft)
    return TRUE;
  if (kind == 0)
    {
      trace_step (self, "deletes", id);
      forget_notes (self, draft);
      find_payment (self, draft->amount)->is_deleted = TRUE;
      return kassa_booking_delete (transaction, id, error);
    }
  if (kind <= 2 && !draft->to_account.text[0] && !draft->shares && !is_own_account (self, &draft->account))
    {
      draft->account = choose_account (self, db);
      find_payment (self, draft->amount)->is_side_moved |=
          !g_str_equal (draft->account.text, draft->seen->account.text);
    }
  if (kind == 3)
    {
      draft->amount *= 2;
      draft->to_amount = 0;
    }
  enter_note (self, draft);
  return kassa_draft_save (transaction, draft, error);
}

/* Answers Review's items about published expenses that a member has changed. */
static void
restore_published_expenses (KassaTransaction *transaction)
{
  g_autoptr (GPtrArray) items =
      kassa_review_load (kassa_transaction_get_db (transaction), KASSA_REVIEW_MAX_LISTED);

  for (guint i = 0; i < items->len; i++)
    {
      const KassaReviewItem *item = items->pdata[i];

      if (g_strcmp0 (item->answers[0].name, "mine") == 0)
        g_assert_true (kassa_review_answer (transaction, item->id.text, "mine", NULL));
    }
}

static gboolean
move_account (KassaTransaction *transaction, gpointer data, GError **error)
{
  Simulation *self = data;
  const char *id = self->accounts[MOVING].text;
  gboolean is_private = kassa_scope_find (kassa_transaction_get_db (transaction), id) == KASSA_SCOPE_PRIVATE;

  if (is_private)
    restore_published_expenses (transaction);
  /* A published expense may not have been downloaded yet. */
  if (!kassa_published_expenses_check_account (kassa_transaction_get_db (transaction), id, NULL))
    return TRUE;
  trace_step (self, is_private ? "shares the account" : "makes the account private", NULL);
  return kassa_account_change_scope (transaction, id,
                                     is_private ? KASSA_SCOPE_HOUSEHOLD : KASSA_SCOPE_PRIVATE, error);
}

static void
write_to_book (Simulation *self, KassaWriteFunc func)
{
  g_autoptr (GError) error = NULL;

  /* An account cannot change its scope during a recovery. */
  if (!kassa_book_write (self->books[self->device], NULL, func, self, &error)
      && !g_error_matches (error, KASSA_ERROR, KASSA_ERROR_INCOMPLETE))
    g_assert_no_error (error);
}

static void
sync_device (Simulation *self, guint device, KassaSyncSteps steps)
{
  guint outer = self->device;
  g_autoptr (GError) error = NULL;

  if (self->is_syncing[device])
    return;
  self->device = device;
  self->is_syncing[device] = TRUE;
  trace_step (self, "syncs", NULL);
  if (!kassa_harness_try (self->books[device], steps, &error)
      && !(error->domain == KASSA_SYNC_ERROR && error->code <= KASSA_SYNC_ERROR_TIMELINE)
      && !(self->commits_until_crash == 1 && g_error_matches (error, KASSA_ERROR, KASSA_ERROR_STORAGE)))
    g_assert_no_error (error);
  trace_step (self, "has synced", error ? error->message : NULL);
  self->is_syncing[device] = FALSE;
  self->device = outer;
}

static char *
inject_fault (KassaExchange *exchange, gpointer data)
{
  Simulation *self = data;
  guint fault = roll_die (self, 30);

  /* The caller waits meanwhile, so only one thread at a time touches the books. */
  if (!self->commits_until_crash && fault >= 26)
    sync_device (self, roll_die (self, N_DEVICES), KASSA_SYNC_STEP_BOTH);
  else if (!self->commits_until_crash && fault >= 24)
    write_to_book (self, get_member (self) == 0 && roll_die (self, 4) == 0 ? move_account : change_booking);
  if (fault == 0 && g_str_equal (exchange->function, "sync_push"))
    g_ptr_array_add (self->delayed, kassa_exchange_ref (exchange));
  if (fault == 1 || fault == 2)
    g_free (kassa_exchange_forward (exchange));
  return fault <= 1 ? NULL : kassa_exchange_forward (exchange);
}

static int
fail_commit (gpointer data)
{
  Simulation *self = data;

  if (self->commits_until_crash == 1)
    return TRUE;
  self->commits_until_crash -= self->commits_until_crash > 0;
  return FALSE;
}

static gboolean
arm_crash (KassaTransaction *transaction, gpointer self, GError **error)
{
  sqlite3_commit_hook (kassa_db_get_handle (kassa_transaction_get_db (transaction)), fail_commit, self);
  return TRUE;
}

/* From any commit of a cycle on, nothing reaches the disk, and then the app starts again. */
static void
crash_in_sync (Simulation *self)
{
  write_to_book (self, arm_crash);
  self->commits_until_crash = 2 + roll_die (self, 30);
  sync_device (self, self->device, KASSA_SYNC_STEP_BOTH);
  self->commits_until_crash = 0;
  kassa_harness_reopen (&self->books[self->device]);
}

static void
deliver_delayed (Simulation *self)
{
  for (; self->delayed->len > 0; g_ptr_array_remove_index (self->delayed, 0))
    g_free (kassa_exchange_forward (self->delayed->pdata[0]));
}

static void
take_step (Simulation *self)
{
  guint kind = roll_die (self, 100);

  self->device = roll_die (self, N_DEVICES);
  if (kind < 30)
    write_to_book (self, add_booking);
  else if (kind < 52)
    write_to_book (self, change_booking);
  else if (kind < 64 && get_member (self) == 0)
    {
      write_to_book (self, move_account);
      if (roll_die (self, 2))
        crash_in_sync (self);
    }
  else if (kind < 67)
    deliver_delayed (self);
  else
    sync_device (self, self->device,
                 kind < 92   ? KASSA_SYNC_STEP_BOTH
                 : kind < 96 ? KASSA_SYNC_STEP_PUSH
                             : KASSA_SYNC_STEP_PULL);
}

/* Searches the bytes of the book and its log, where all that the device has received is. Reading through the
 * C library leaves SQLite's locks alone, because they belong to their descriptors. */
static void
assert_absent (KassaBook *book, const char *text)
{
  for (const char *const *suffix = (const char *[]){ "", "-wal", NULL }; *suffix; suffix++)
    {
      g_autofree char *path = g_strconcat (kassa_book_get_path (book), *suffix, NULL);
      g_autoptr (GMappedFile) file = g_mapped_file_new (path, FALSE, NULL);

      if (file && g_mapped_file_get_length (file) > 0
          && memmem (g_mapped_file_get_contents (file), g_mapped_file_get_length (file), text, strlen (text)))
        g_error ("%s has “%s”", path, text);
    }
}

static void
assert_nothing_leaked (Simulation *self)
{
  for (guint device = 0; device < N_DEVICES; device++)
    {
      guint other = (device + 1) % N_MEMBERS;

      assert_absent (self->books[device], markers[other]);
      assert_absent (self->books[device], self->accounts[OWN + other].text);
    }
}

static void
assert_server_is_opaque (void)
{
  kassa_harness_run_sql (
      "DO $$ BEGIN IF EXISTS (SELECT FROM (SELECT fields::text FROM kassa.records UNION ALL SELECT change::text FROM kassa.sync_log"
      " UNION ALL SELECT name FROM kassa.books) stored (text) WHERE text ~ 'secretof|plain |\"amount\": -?[0-9]')"
      " THEN RAISE 'the server has plaintext'; END IF; END $$");
}

static gboolean
add_account (KassaTransaction *transaction, Simulation *self, guint index, const char *name, GError **error)
{
  KassaAccountDraft draft = { .name = name,
                              .currency = kassa_currency_lookup ("EUR", NULL),
                              .owner = index == JOINT ? (KassaId){ "" } : self->people[get_member (self)],
                              .scope = index >= OWN ? KASSA_SCOPE_PRIVATE : KASSA_SCOPE_HOUSEHOLD };
  gboolean is_saved = kassa_account_save (transaction, &draft, error);

  self->accounts[index] = draft.id;
  return is_saved;
}

static gboolean
add_first_records (KassaTransaction *transaction, gpointer data, GError **error)
{
  Simulation *self = data;
  guint member = get_member (self);

  return kassa_people_add (transaction, member == 0 ? "Ann" : "Ben", &self->people[member], error)
         && (member > 0
             || (add_account (transaction, self, JOINT, "Joint", error)
                 && add_account (transaction, self, MOVING, "Moving", error)))
         && add_account (transaction, self, OWN + member, markers[member], error);
}

static void
set_up (Simulation *self)
{
  self->books[0] = kassa_harness_new_book ();
  write_to_book (self, add_first_records);
  kassa_harness_share (self->books[0]);
  kassa_harness_sync (self->books[0]);
  self->device = 1;
  self->books[1] = kassa_harness_join (self->books[0], 1);
  kassa_harness_sync (self->books[1]);
  write_to_book (self, add_first_records);
  for (guint device = N_MEMBERS; device < N_DEVICES; device++)
    self->books[device] = kassa_harness_add_device (self->books[0], device % N_MEMBERS);
  for (guint turn = 1; turn <= N_DEVICES; turn++)
    kassa_harness_sync (self->books[turn % N_DEVICES]);
}

static void
sync_until_quiet (Simulation *self)
{
  for (guint turn = 0, quiet_count = 0; quiet_count < N_DEVICES; turn++)
    {
      KassaBook *book = self->books[turn % N_DEVICES];
      KassaSyncCounts counts = { 0 };
      g_autoptr (GError) error = NULL;
      gboolean had_changes = kassa_backlog_count (kassa_book_get_db (book)).pending > 0;

      g_assert_cmpuint (turn, <, 12 * N_DEVICES);
      kassa_sync_cycle_run (book, KASSA_SYNC_STEP_BOTH | KASSA_SYNC_STEP_RETRY, &counts, NULL, &error);
      g_assert_no_error (error);
      quiet_count = had_changes || counts.pushed > 0 || counts.pulled > 0 ? 0 : quiet_count + 1;
    }
}

static char *
dump_scope (KassaBook *book, KassaScope scope)
{
  return kassa_db_dup_text (
      kassa_book_get_db (book),
      "SELECT group_concat (line, char (10)) FROM (SELECT concat_ws (' ', type, id, status,"
      " (SELECT group_concat (fullkey || '=' || atom, ' ' ORDER BY fullkey) FROM json_tree (fields))) AS line"
      " FROM records WHERE scope = ? AND NOT deleted ORDER BY id)",
      DB_INT (scope));
}

static char *
dump_household_figures (KassaBook *book)
{
  KassaDb *db = kassa_book_get_db (book);
  KASSA_HOLD_VIEW (db, KASSA_VIEW_HOUSEHOLD);

  return kassa_db_dup_text (
      db,
      "SELECT group_concat (line, char (10) ORDER BY line) FROM ("
      " SELECT concat_ws (' ', 'account', account, sum (amount)) AS line FROM account_months WHERE count GROUP BY account"
      " UNION ALL SELECT concat_ws (' ', 'category', category, sum (amount)) FROM category_months WHERE count GROUP BY category"
      " UNION ALL SELECT concat_ws (' ', 'debt', payer, person, sum (amount)) FROM debts WHERE amount GROUP BY payer, person)");
}

static void
assert_same_text (char *first, char *second)
{
  g_auto (GStrv) first_lines = g_strsplit (first ? first : "", "\n", -1),
                 second_lines = g_strsplit (second ? second : "", "\n", -1);

  for (guint i = 0; i == 0 || (first_lines[i - 1] && second_lines[i - 1]); i++)
    g_assert_cmpstr (first_lines[i], ==, second_lines[i]);
  g_free (first);
  g_free (second);
}

/* With `needs_account`, a published expense does not count. */
static guint
count_postings (KassaBook *book, const Payment *payment, KassaView view, gboolean needs_account)
{
  g_autoptr (GArray) amounts = kassa_query_finish_ints (kassa_db_query (
      kassa_book_get_db (book), "SELECT amount FROM main.postings WHERE views & ? AND (account OR NOT ?)",
      DB_INT (KASSA_VIEW_BIT (view)), DB_INT (needs_account)));
  guint count = 0;

  for (guint i = 0; i < amounts->len; i++)
    count += has_payment_amount (payment, g_array_index (amounts, gint64, i));
  return count;
}

/* Whether a member's Review asks about a booking of `payment` that both have moved to a private account. */
static gboolean
has_move_conflict (Simulation *self, const Payment *payment)
{
  for (guint member = 0; member < N_MEMBERS; member++)
    {
      g_autoptr (GArray) amounts = kassa_query_finish_ints (kassa_db_query (
          kassa_book_get_db (self->books[member]),
          "SELECT r.fields ->> '$.money.amount' FROM records c JOIN records r ON r.id = c.fields ->> 'record'"
          " WHERE c.type = 'conflict' AND NOT c.deleted AND c.fields ->> 'field' = 'deleted' AND c.fields ->> 'source' = r.id"));

      for (guint i = 0; i < amounts->len; i++)
        if (has_payment_amount (payment, g_array_index (amounts, gint64, i)))
          return TRUE;
    }
  return FALSE;
}

static void
assert_payments_count_once (Simulation *self)
{
  for (guint i = 0; i < self->payments->len; i++)
    {
      const Payment *payment = &g_array_index (self->payments, Payment, i);
      guint account_count = count_postings (self->books[0], payment, KASSA_VIEW_ALL, TRUE)
                            + count_postings (self->books[1], payment, KASSA_VIEW_MINE, TRUE);
      guint household_count = count_postings (self->books[0], payment, KASSA_VIEW_HOUSEHOLD, FALSE);

      gboolean has_conflict = has_move_conflict (self, payment);

      if (has_conflict)
        g_assert_true (payment->is_side_moved || payment->side_count == 2);
      if (has_conflict || (payment->side_count == 2 && payment->is_side_moved))
        continue;
      if (MAX (account_count, household_count) > payment->side_count
          || (account_count < payment->side_count && !payment->is_deleted))
        g_error ("The payment of %" G_GINT64_FORMAT
                 " has %u sides, but %u postings in accounts and %u in the Household view",
                 get_amount (payment->serial), payment->side_count, account_count, household_count);
    }
}

static void
assert_at_rest (Simulation *self)
{
  GHashTableIter iter;
  gpointer note;

  for (guint device = 0; device < N_DEVICES; device++)
    {
      KassaBook *book = self->books[device];
      KassaDb *db = kassa_book_get_db (book);

      kassa_book_refresh (book);
      kassa_assert_indexes (book);
      assert_same_text (dump_scope (self->books[0], KASSA_SCOPE_HOUSEHOLD),
                        dump_scope (book, KASSA_SCOPE_HOUSEHOLD));
      assert_same_text (dump_scope (self->books[device % N_MEMBERS], KASSA_SCOPE_PRIVATE),
                        dump_scope (book, KASSA_SCOPE_PRIVATE));
      assert_same_text (dump_household_figures (self->books[0]), dump_household_figures (book));
      g_assert_cmpint (kassa_backlog_count (db).failed, ==, 0);
      /* Each booking is in the scope of an account that the device has. */
      g_autofree char *misplaced = kassa_db_dup_text (
          db, "SELECT r.id FROM main.postings JOIN records r ON r.key = booking"
              " LEFT JOIN main.names n ON n.key = account WHERE account AND n.scope IS NOT (views & 4 > 0)");
      g_assert_cmpstr (misplaced, ==, NULL);
    }

  /* A note can be in the trash or in a conflict. A booking that the other member has moved is theirs. */
  g_hash_table_iter_init (&iter, self->expected_notes);
  while (g_hash_table_iter_next (&iter, &note, NULL))
    {
      gboolean is_found = FALSE;

      for (guint device = 0; device < N_DEVICES; device++)
        is_found |= kassa_db_get_int (kassa_book_get_db (self->books[device]),
                                      "SELECT 1 FROM records WHERE instr (fields, ?)", DB_TEXT (note))
                    != 0;
      if (!is_found)
        g_error ("The note “%s” is lost", (const char *) note);
    }
}

static void
test_seed (gconstpointer data)
{
  guint seed = GPOINTER_TO_UINT (data);
  g_autoptr (GRand) rand = g_rand_new_with_seed (seed);
  g_autoptr (GPtrArray) delayed = g_ptr_array_new_with_free_func ((GDestroyNotify) kassa_exchange_unref);
  g_autoptr (GHashTable) notes = g_hash_table_new_full (g_str_hash, g_str_equal, g_free, NULL);
  g_autoptr (GArray) payments = g_array_new (FALSE, FALSE, sizeof (Payment));
  Simulation self = { rand, .delayed = delayed, .expected_notes = notes, .payments = payments };

  kassa_clock_seed_ids (seed);
  kassa_harness_set_min_packed_count (seed % 3);
  set_up (&self);
  kassa_proxy_set_func (inject_fault, &self);
  for (guint step = 0; step < N_STEPS; step++)
    {
      take_step (&self);
      kassa_trace_records (self.books, N_DEVICES);
      assert_nothing_leaked (&self);
    }
  kassa_proxy_set_func (NULL, NULL);
  deliver_delayed (&self);
  sync_until_quiet (&self);
  assert_nothing_leaked (&self);
  kassa_trace_records (self.books, N_DEVICES);
  assert_server_is_opaque ();
  assert_at_rest (&self);
  assert_payments_count_once (&self);

  g_assert_true (kassa_sharing_service_delete_from_server (self.books[0], NULL, NULL));
  for (guint device = 0; device < N_DEVICES; device++)
    kassa_harness_drop (self.books[device]);
  kassa_proxy_clear_log ();
}

int
main (int argc, char **argv)
{
  guint first = kassa_harness_get_count ("KASSA_FIRST_SEED", 1, 1);

  kassa_store_init ();
  g_test_init (&argc, &argv, NULL);
  for (guint seed = first; seed < first + kassa_harness_get_count ("KASSA_SEEDS", 8, 2); seed++)
    {
      g_autofree char *path = g_strdup_printf ("/scopes/%u", seed);

      g_test_add_data_func (path, GUINT_TO_POINTER (seed), test_seed);
    }
  g_test_add_data_func ("/scopes/edit-crosses-a-move", GUINT_TO_POINTER (12), test_seed);
  g_test_add_data_func ("/scopes/partner-shares-a-moved-booking", GUINT_TO_POINTER (59), test_seed);
  return kassa_harness_run ();
}
