#include "ui/sharing/kassa-sync-status.h"

#include "sync/kassa-sync-error.h"

#include <glib/gi18n.h>

#define WARNING_ICON "dialog-warning-symbolic"
#define WORKING_ICON "view-refresh-symbolic"

static KassaSyncStatus
make_normal_status (const char *icon, const char *title, const char *explanation)
{
  return (KassaSyncStatus){ icon,  g_strdup (title), NULL,          g_strdup (explanation),
                            FALSE, _ ("Sync _Now"),  "win.sync-now" };
}

static KassaSyncStatus
with_button (KassaSyncStatus status, const char *button, const char *action)
{
  status.button = button;
  status.action = action;
  return status;
}

static KassaSyncStatus
make_attention_status (const char *title, const char *explanation)
{
  KassaSyncStatus status = make_normal_status (WARNING_ICON, title, explanation);

  status.needs_attention = TRUE;
  return status;
}

static KassaSyncStatus
describe_pause (const GError *error)
{
  g_autofree char *text = g_strdup_printf (_ ("%s. Your changes are safe on this computer."), error->message);

  return make_attention_status (_ ("Paused"), text);
}

static KassaSyncStatus
describe_ending (const KassaSyncState *sharing)
{
  g_autoptr (GError) reason = kassa_sync_error_from_word (sharing->ended);
  g_autofree char *text = g_strdup_printf (_ ("%s. What is on this computer stays."),
                                           reason ? reason->message : _ ("The server no longer admits you"));

  if (g_error_matches (reason, KASSA_SYNC_ERROR, KASSA_SYNC_ERROR_KEY_MISSING))
    return with_button (
        make_attention_status (
            _ ("New invitation needed"),
            _ ("The book has a new key. Ask its owner for a new invitation; your changes are safe.")),
        _ ("_Join…"), "app.join-book");
  if (g_error_matches (reason, KASSA_SYNC_ERROR, KASSA_SYNC_ERROR_BOOK_MOVED))
    return with_button (make_attention_status (_ ("New invitation needed"), text), _ ("_Join…"),
                        "app.join-book");
  return with_button (make_attention_status (_ ("Sync has ended"), text), _ ("_Keep as Private Book…"),
                      "win.stop-sharing");
}

static KassaSyncStatus
describe_work (const KassaSyncState *sharing)
{
  if (sharing->stage == KASSA_STAGE_DOWNLOADING || sharing->stage == KASSA_STAGE_RECOVERING)
    return make_normal_status ("folder-download-symbolic", _ ("Downloading…"),
                               _ ("Totals are incomplete until all of the book is here."));
  if (sharing->stage == KASSA_STAGE_UPLOADING)
    return make_normal_status (WORKING_ICON, _ ("Uploading…"),
                               _ ("The book is on its way to the server. You can keep working."));
  return make_normal_status (WORKING_ICON, _ ("Syncing…"),
                             _ ("Changes are saved on this computer and on their way to the server."));
}

static KassaSyncStatus
describe_current (KassaBookSync *sync)
{
  KassaAttachmentScheduler *files = kassa_syncer_get_attachment_scheduler (kassa_book_sync_get_syncer (sync));
  const GError *error = kassa_attachment_scheduler_get_error (files);
  g_autofree char *warning = kassa_attachment_scheduler_format_storage_warning (files);

  if (g_error_matches (error, KASSA_SYNC_ERROR, KASSA_SYNC_ERROR_QUOTA))
    return make_attention_status (
        _ ("Storage full"),
        _ ("Bookings still sync, but new receipts stay on this computer. "
           "Remove receipts that you no longer need, or ask the server’s host for a larger quota."));
  if (warning)
    return make_attention_status (_ ("Storage almost full"), warning);
  return make_normal_status (
      "object-select-symbolic", _ ("Up to date"),
      kassa_book_sync_is_hosted (sync)
          ? _ ("This computer is the host. The others sync while Kassa is running here.")
          : _ ("The server has all your changes."));
}

static KassaSyncStatus
describe_state (KassaBookSync *sync)
{
  KassaSyncer *syncer = kassa_book_sync_get_syncer (sync);
  const KassaSyncState *sharing = kassa_book_sync_get_sharing (sync);

  if (kassa_book_sync_get_host_error (sync))
    return describe_pause (kassa_book_sync_get_host_error (sync));
  if (kassa_book_sync_is_starting_host (sync))
    return make_normal_status (WORKING_ICON, _ ("Starting the server…"), _ ("This computer hosts the book."));

  switch (kassa_syncer_get_state (syncer))
    {
    case KASSA_SYNC_PRIVATE:
      return with_button (make_normal_status ("computer-symbolic", _ ("Not shared"),
                                              _ ("This book is only on this computer.")),
                          _ ("_Share…"), "win.share");
    case KASSA_SYNC_CURRENT:
      return describe_current (sync);
    case KASSA_SYNC_OFFLINE:
      return make_normal_status (
          "network-offline-symbolic", _ ("Offline"),
          _ ("Your changes are saved on this computer, and are sent once it is back on a network."));
    case KASSA_SYNC_UNREACHABLE:
      return make_normal_status (
          "kassa-waiting-symbolic", _ ("Waiting for the host"),
          _ ("The computer that hosts this book is asleep, off or on another network. Your changes are "
             "saved here, and are sent once it is back."));
    case KASSA_SYNC_PAUSED:
      return describe_pause (kassa_syncer_get_error (syncer));
    case KASSA_SYNC_SIGN_IN:
      return with_button (
          make_attention_status (_ ("Sign in again"),
                                 _ ("Sync waits until you sign in. Your changes are safe on this computer.")),
          _ ("_Sign In…"), "win.sign-in");
    case KASSA_SYNC_ENDED:
      return describe_ending (sharing);
    case KASSA_SYNC_WORKING:
      break;
    }
  return describe_work (sharing);
}

KassaSyncStatus
kassa_sync_status_describe (KassaBookSync *sync)
{
  KassaSyncerState state = kassa_syncer_get_state (kassa_book_sync_get_syncer (sync));
  KassaBacklog backlog = kassa_syncer_get_backlog (kassa_book_sync_get_syncer (sync));
  guint problems = backlog.failed + backlog.unreadable;
  KassaSyncStatus status = describe_state (sync);

  if (problems > 0 && (!status.needs_attention || state == KASSA_SYNC_CURRENT))
    {
      g_autofree char *title =
          g_strdup_printf (ngettext ("%u sync problem", "%u sync problems", problems), problems);
      g_autofree char *before = state == KASSA_SYNC_CURRENT ? NULL : g_strdup (status.title);

      kassa_sync_status_clear (&status);
      status = with_button (
          make_attention_status (title, _ ("Some changes need your decision. Nothing has been lost.")),
          _ ("_Review"), "win.review");
      status.caption = g_steal_pointer (&before);
    }

  if (backlog.pending > 0 && state != KASSA_SYNC_ENDED)
    {
      g_free (status.caption);
      status.caption = g_strdup_printf (ngettext ("%u change waiting", "%u changes waiting", backlog.pending),
                                        backlog.pending);
    }
  return status;
}

void
kassa_sync_status_clear (KassaSyncStatus *self)
{
  g_free (self->title);
  g_free (self->caption);
  g_free (self->explanation);
}
