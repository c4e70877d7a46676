/* When cycles run. The timers are the test's, so nothing here waits for one. */

#include "kassa-fixture.h"

#include "sync/kassa-backoff.h"
#include "sync/kassa-realtime-client.h"
#include "sync/kassa-syncer.h"

#define TIMEOUT_SECONDS 30
#define SECOND 1000
#define MINUTE (60 * SECOND)
#define FOREVER G_MAXUINT

/* For what happens on sockets and other threads. The limit only turns a hang into a failure. */
#define WAIT_UNTIL(condition)                                                                                \
  for (time_t start_ = time (NULL); drain_main_context (), !(condition); g_usleep (1000))                    \
  g_assert_cmpint (time (NULL) - start_, <, TIMEOUT_SECONDS)

static int n_joins, n_notifications;

static void
drain_main_context (void)
{
  while (g_main_context_iteration (NULL, FALSE))
    ;
}

/* A cycle holds a reference to its syncer. */
static void
wait_until_idle (KassaSyncer *syncer)
{
  WAIT_UNTIL (g_atomic_int_get (&G_OBJECT (syncer)->ref_count) == 1);
}

static gint64
fire_timeout (KassaSyncer *syncer)
{
  gint64 wait = kassa_clock_fire_next ();

  wait_until_idle (syncer);
  return wait;
}

static KassaSyncer *
start_syncer (KassaBook *book)
{
  KassaSyncer *syncer = kassa_syncer_new (book);

  wait_until_idle (syncer);
  kassa_proxy_clear_log ();
  n_joins = n_notifications = 0;
  return syncer;
}

/* The server confirms a join twice. */
static void
await_join (KassaSyncer *syncer)
{
  WAIT_UNTIL (n_joins == 2);
  n_joins = 0;
  wait_until_idle (syncer);
}

static KassaSyncer *
start_listening (KassaBook *book)
{
  KassaSyncer *syncer = start_syncer (book);

  kassa_syncer_set_listening (syncer, TRUE);
  await_join (syncer);
  kassa_proxy_clear_log ();
  return syncer;
}

static void
await_notifications (KassaSyncer *syncer, int count)
{
  WAIT_UNTIL (n_notifications == count);
  n_notifications = 0;
  wait_until_idle (syncer);
}

static void
send_note (Fixture *s, const char *note)
{
  g_autofree char *json = g_strdup_printf ("{'note':'%s'}", note);

  edit_record (s->ben, s->lunch, json);
  push_changes (s->ben);
}

static void
pause_outbox (Fixture *s, KassaSyncer *syncer, guint how)
{
  fail_calls ("sync_push", 0, FOREVER, how);
  book_expense (s->ann, NULL, "{}");
  wait_until_idle (syncer);
  for (int attempt = 0; attempt < 2; attempt++)
    {
      /* That keeps the app running after its window has closed. */
      g_assert_true (kassa_syncer_is_busy (syncer));
      g_assert_cmpint (fire_timeout (syncer), <=, 2 * SECOND << attempt);
    }
  g_assert_false (kassa_syncer_is_busy (syncer));
  g_assert_cmpuint (kassa_proxy_count ("sync_push"), ==, 3);
}

static void
assert_resumed (KassaSyncer *syncer)
{
  wait_until_idle (syncer);
  g_assert_cmpint (kassa_syncer_get_state (syncer), ==, KASSA_SYNC_CURRENT);
  g_assert_cmpint (count_queued (kassa_syncer_get_book (syncer)), ==, 0);
  kassa_proxy_clear_log ();
}

static void
test_three_tries_then_pause (Fixture *s)
{
  static const guint faults[] = { LOSE_REQUEST, LOSE_RESPONSE, 429, 503 };
  g_autoptr (KassaSyncer) syncer = start_syncer (s->ann);

  for (guint i = 0; i < G_N_ELEMENTS (faults); i++)
    {
      pause_outbox (s, syncer, faults[i]);
      g_assert_cmpint (kassa_syncer_get_state (syncer), ==,
                       faults[i] < 400 ? KASSA_SYNC_UNREACHABLE : KASSA_SYNC_PAUSED);
      book_expense (s->ann, NULL, "{}");
      wait_until_idle (syncer);
      g_assert_cmpuint (kassa_proxy_count ("sync_push"), ==, 3);

      kassa_proxy_set_func (NULL, NULL);
      kassa_syncer_resume (syncer);
      assert_resumed (syncer);
    }
}

/* Other apps have said "synced" all the while, or have dropped the edits. */
static void
test_failing_for_months (Fixture *s)
{
  g_autoptr (KassaSyncer) syncer = start_syncer (s->ann);

  pause_outbox (s, syncer, 500);
  for (int probe = 0; probe < 8; probe++)
    {
      gint64 longest = MIN (10 * SECOND << probe, 5 * MINUTE), wait = fire_timeout (syncer);

      g_assert_true (wait >= longest / 2 && wait <= longest);
      g_assert_cmpuint (kassa_proxy_count ("sync_push"), ==, 4 + probe);
      g_assert_cmpint (kassa_syncer_get_state (syncer), ==, KASSA_SYNC_PAUSED);
      assert_field (s->ann, book_expense (s->ann, NULL, "{}"), "status", "created_locally");
    }
  kassa_clock_skip ((gint64) 90 * 24 * 60 * MINUTE);
  kassa_proxy_set_func (NULL, NULL);
  fire_timeout (syncer);
  assert_resumed (syncer);
  pull_changes (s->ben);
  g_assert_cmpint (count_bookings (s->ben), ==, 10);
}

static void
test_pulls_while_paused (Fixture *s)
{
  g_autoptr (KassaSyncer) syncer = start_syncer (s->ann);

  send_note (s, "ben");
  kassa_proxy_clear_log ();
  pause_outbox (s, syncer, 500);
  assert_field (s->ann, s->lunch, "note", "'ben'");
  g_assert_cmpint (kassa_syncer_get_state (syncer), ==, KASSA_SYNC_PAUSED);
}

static void
test_what_resumes (Fixture *s)
{
  kassa_proxy_set_sockets (KASSA_SOCKETS_MUTE);

  g_autoptr (KassaSyncer) syncer = start_syncer (s->ann);
  kassa_syncer_set_listening (syncer, TRUE);
  assert_resumed (syncer);

  pause_outbox (s, syncer, 503);
  kassa_proxy_set_func (NULL, NULL);
  g_signal_emit_by_name (g_network_monitor_get_default (), "network-changed", TRUE);
  g_assert_cmpint (fire_timeout (syncer), ==, SECOND);
  assert_resumed (syncer);

  pause_outbox (s, syncer, 503);
  kassa_proxy_set_func (NULL, NULL);
  kassa_clock_wake ();
  assert_resumed (syncer);
}

static void
test_start_retries_dead_letters (Fixture *s)
{
  edit_record (s->ann, s->lunch, "{'note':'a'}");
  fail_calls ("sync_push", 0, 3, 400);
  push_changes (s->ann);
  assert_field (s->ann, s->lunch, "status", "upsert_failed");

  g_autoptr (KassaSyncer) syncer = start_syncer (s->ann);
  assert_field (s->ann, s->lunch, "status", "synced");
}

static void
test_lost_sign_in (Fixture *s)
{
  g_autoptr (KassaSyncer) syncer = start_syncer (s->ann);

  kassa_harness_set_password_known (FALSE);
  kassa_session_sign_out (kassa_harness_get_session (0), NULL);
  edit_record (s->ann, s->lunch, "{'note':'a'}");
  wait_until_idle (syncer);
  g_assert_cmpint (kassa_syncer_get_state (syncer), ==, KASSA_SYNC_SIGN_IN);
  g_assert_cmpint (kassa_clock_peek (), ==, -1);
  assert_field (s->ann, s->lunch, "status", "updated_locally");

  kassa_harness_set_password_known (TRUE);
  kassa_syncer_resume (syncer);
  assert_resumed (syncer);
}

static void
test_rings (Fixture *s)
{
  g_autoptr (KassaSyncer) syncer = start_listening (s->ann);

  send_note (s, "at once");
  await_notifications (syncer, 1);
  assert_field (s->ann, s->lunch, "note", "'at once'");

  send_note (s, "second");
  send_note (s, "third");
  await_notifications (syncer, 2);
  assert_field (s->ann, s->lunch, "note", "'at once'");
  g_assert_cmpint (fire_timeout (syncer), ==, 250);
  assert_field (s->ann, s->lunch, "note", "'third'");
  g_assert_cmpuint (kassa_proxy_count ("sync_all"), ==, 2);
}

static void
notify_and_await (Fixture *s)
{
  send_note (s, "during");
  for (int i = 0; g_atomic_int_get (&n_notifications) == 0; i++, g_usleep (1000))
    g_assert_cmpint (i, <, TIMEOUT_SECONDS * 1000);
}

static void
test_ring_during_a_pull (Fixture *s)
{
  g_autoptr (KassaSyncer) syncer = start_listening (s->ann);

  during_call ("sync_all", notify_and_await, s);
  kassa_syncer_resume (syncer);
  wait_until_idle (syncer);
  assert_field (s->ann, s->lunch, "note", "'during'");
  g_assert_cmpuint (kassa_proxy_count ("sync_all"), ==, 2);
}

static void
test_echoes (Fixture *s)
{
  g_autoptr (KassaSyncer) syncer = start_listening (s->ann);

  edit_record (s->ann, s->lunch, "{'cleared':true}");
  await_notifications (syncer, 1);
  g_assert_cmpuint (kassa_proxy_count ("sync_all"), ==, 0);

  /* Two pushes and a pull in one cycle. */
  book_many (s->ann, 501, 0);
  kassa_syncer_resume (syncer);
  await_notifications (syncer, 2);
  g_assert_cmpuint (kassa_proxy_count ("sync_all"), ==, 1);

  /* No time has passed since, and yet this one is heard. */
  delete_record (s->ben, s->lunch);
  push_changes (s->ben);
  await_notifications (syncer, 1);
  assert_field (s->ann, s->lunch, "deleted", "true");
}

static void
test_dead_socket (Fixture *s)
{
  g_autoptr (KassaSyncer) syncer = start_listening (s->ann);

  kassa_proxy_set_sockets (KASSA_SOCKETS_MUTE);
  send_note (s, "missed");
  g_assert_cmpint (fire_timeout (syncer) + fire_timeout (syncer), ==, 50 * SECOND);
  WAIT_UNTIL (kassa_proxy_count_open_sockets () == 0);
  assert_field (s->ann, s->lunch, "note", "'start'");

  kassa_proxy_set_sockets (KASSA_SOCKETS_PASS);
  g_assert_cmpint (fire_timeout (syncer), <=, 500);
  await_join (syncer);
  assert_field (s->ann, s->lunch, "note", "'missed'");
}

static void
assert_polls_within (Fixture *s, KassaSyncer *syncer, const char *note, gint64 limit)
{
  send_note (s, note);
  for (gint64 waited = 0; !strstr (get_field (s->ann, s->lunch, "note"), note);)
    g_assert_cmpint (waited += fire_timeout (syncer), <=, limit);
}

static void
test_polling (Fixture *s)
{
  g_autoptr (KassaSyncer) syncer = start_syncer (s->ann);

  assert_polls_within (s, syncer, "slow timer", 5 * MINUTE);

  kassa_proxy_set_sockets (KASSA_SOCKETS_BLOCKED);
  kassa_syncer_set_listening (syncer, TRUE);
  wait_until_idle (syncer);
  assert_polls_within (s, syncer, "blocked", 30 * SECOND);
  assert_polls_within (s, syncer, "still blocked", 30 * SECOND);
}

static void
test_polling_once_cut_off (Fixture *s)
{
  g_autoptr (KassaSyncer) syncer = start_listening (s->ann);

  kassa_proxy_set_sockets (KASSA_SOCKETS_BLOCKED);
  WAIT_UNTIL (kassa_clock_peek () <= 500);
  assert_polls_within (s, syncer, "cut off", 30 * SECOND);
}

static void
test_reconnects_back_off (Fixture *s)
{
  kassa_proxy_set_sockets (KASSA_SOCKETS_BLOCKED);

  g_autoptr (KassaRealtimeClient) doorbell =
      kassa_realtime_client_new (kassa_harness_get_session (0), kassa_book_get_id (s->ann));
  for (int attempt = 0; attempt < 8; attempt++)
    {
      gint64 longest = MIN (500 << attempt, 30 * SECOND);

      WAIT_UNTIL (kassa_clock_peek () >= 0);
      g_assert_true (kassa_clock_peek () >= longest / 2 && kassa_clock_peek () <= longest);
      kassa_clock_fire_next ();
    }
  WAIT_UNTIL (kassa_clock_peek () >= 0);
}

static void
test_no_socket_while_hidden (Fixture *s)
{
  g_autoptr (KassaSyncer) syncer = start_listening (s->ann);

  WAIT_UNTIL (kassa_proxy_count_open_sockets () == 1);
  kassa_syncer_set_listening (syncer, FALSE);
  WAIT_UNTIL (kassa_proxy_count_open_sockets () == 0);
  send_note (s, "while hidden");
  kassa_syncer_set_listening (syncer, TRUE);
  await_join (syncer);
  assert_field (s->ann, s->lunch, "note", "'while hidden'");
}

static void
test_sends_what_another_process_saved (Fixture *s)
{
  g_autoptr (KassaSyncer) syncer = start_syncer (s->ann);
  g_autoptr (KassaBook) other = kassa_book_open (kassa_book_get_path (s->ann), NULL);

  kassa_book_watch (s->ann);
  edit_record (other, s->lunch, "{'note':'from the command line'}");
  WAIT_UNTIL (count_queued (other) == 0);
  wait_until_idle (syncer);
  g_assert_cmpuint (kassa_proxy_count ("sync_push"), ==, 1);
}

static void
test_jitter (void)
{
  guint lowest = G_MAXUINT, highest = 0;

  for (int i = 0; i < 2000; i++)
    {
      guint wait = kassa_backoff_get_delay (1, 2 * SECOND, 5 * MINUTE, 1);

      lowest = MIN (lowest, wait);
      highest = MAX (highest, wait);
    }
  g_assert_true (lowest < 400 && highest > 3600 && highest <= 4000);
  g_assert_cmpuint (kassa_backoff_get_delay (G_MAXUINT, 2 * SECOND, 5 * MINUTE, 0), ==, 5 * MINUTE);
}

static void
test_debounce_ceiling (void)
{
  KassaDebounce debounce = { 0 };

  g_assert_cmpuint (kassa_debounce_get_delay (&debounce, 900), ==, 0);
  for (gint64 now = 1000; now <= 3000; now += 100)
    g_assert_cmpint (now + kassa_debounce_get_delay (&debounce, now), ==, MIN (now + 250, 3000));
}

static gboolean
count_emission (GSignalInvocationHint *hint, guint n_values, const GValue *values, gpointer counter)
{
  g_atomic_int_inc ((int *) counter);
  return TRUE;
}

void
add_syncer_tests (void)
{
  g_type_class_ref (KASSA_TYPE_REALTIME_CLIENT);
  g_signal_add_emission_hook (g_signal_lookup ("joined", KASSA_TYPE_REALTIME_CLIENT), 0, count_emission,
                              &n_joins, NULL);
  g_signal_add_emission_hook (g_signal_lookup ("rang", KASSA_TYPE_REALTIME_CLIENT), 0, count_emission,
                              &n_notifications, NULL);

  g_test_add_func ("/pacing/jitter", test_jitter);
  g_test_add_func ("/pacing/debounce-ceiling", test_debounce_ceiling);
  fixture_add ("/syncer/three-tries-then-pause", test_three_tries_then_pause);
  fixture_add ("/syncer/failing-for-months", test_failing_for_months);
  fixture_add ("/syncer/pulls-while-paused", test_pulls_while_paused);
  fixture_add ("/syncer/what-resumes", test_what_resumes);
  fixture_add ("/syncer/start-retries-dead-letters", test_start_retries_dead_letters);
  fixture_add ("/syncer/lost-sign-in", test_lost_sign_in);
  fixture_add ("/syncer/sends-what-another-process-saved", test_sends_what_another_process_saved);
  fixture_add ("/doorbell/rings", test_rings);
  fixture_add ("/doorbell/ring-during-a-pull", test_ring_during_a_pull);
  fixture_add ("/doorbell/echoes", test_echoes);
  fixture_add ("/doorbell/dead-socket", test_dead_socket);
  fixture_add ("/doorbell/polling", test_polling);
  fixture_add ("/doorbell/polling-once-cut-off", test_polling_once_cut_off);
  fixture_add ("/doorbell/reconnects-back-off", test_reconnects_back_off);
  fixture_add ("/doorbell/no-socket-while-hidden", test_no_socket_while_hidden);
}
