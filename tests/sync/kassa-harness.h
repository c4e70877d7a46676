#pragma once

#include "kassa-clock.h"
#include "kassa-proxy.h"
#include "sync/kassa-sharing-service.h"
#include "sync/kassa-sync-cycle.h"

/* A real kassa-server behind the proxy, and the books of the people who use it. */

#define KASSA_HARNESS_N_PEOPLE 4
#define KASSA_SYNC_STEP_BOTH (KASSA_SYNC_STEP_PUSH | KASSA_SYNC_STEP_PULL)

/* Runs the registered tests against a fresh server. */
int kassa_harness_run (void);
/* Enough for a child process to sign in. */
void kassa_harness_set_password_known (gboolean known);
/* A number from the environment, or else the one for a plain build or that for the sanitizers. */
guint kassa_harness_get_count (const char *variable, guint plain, guint sanitized);

/* Sets how many new bookings it takes to make a pack. With 0, the default, none are made. */
void kassa_harness_set_min_packed_count (guint count);

/* Ends the server with SIGKILL and starts it again. */
void kassa_harness_crash_server (void);
void kassa_harness_run_sql (const char *sql);
void kassa_harness_back_up (void);
void kassa_harness_restore (void);
/* One that the server has really issued, and whose time has run out. */
const char *kassa_harness_get_expired_token (void);

KassaSession *kassa_harness_get_session (guint person);
KassaBook *kassa_harness_new_book (void);
/* Person 0 shares the book, and nothing is uploaded yet. */
void kassa_harness_share (KassaBook *book);
/* A new device of `person`, who becomes an editor if need be. Nothing is downloaded yet. */
KassaBook *kassa_harness_join (KassaBook *owners, guint person);
/* The same for a member, without an invitation. */
KassaBook *kassa_harness_add_device (KassaBook *owners, guint person);
void kassa_harness_set_role (KassaBook *owners, guint person, KassaRole role);
/* As a restart of the app does. */
void kassa_harness_reopen (KassaBook **book);
/* The book's file as it would arrive on another machine. */
KassaBook *kassa_harness_copy (KassaBook *book);
/* Closes the book and removes its files. */
void kassa_harness_drop (KassaBook *book);

gboolean kassa_harness_try (KassaBook *book, KassaSyncSteps steps, GError **error);
/* A push and a pull that must succeed. */
KassaSyncCounts kassa_harness_sync (KassaBook *book);
/* Syncs them in turn until none has anything to send or to learn, and asserts that they are equal. */
void kassa_harness_settle (KassaBook *const *books, guint n_books);
#define KASSA_SETTLE(...)                                                                                    \
  kassa_harness_settle ((KassaBook *[]) { __VA_ARGS__ }, G_N_ELEMENTS (((KassaBook *[]) { __VA_ARGS__ })))
