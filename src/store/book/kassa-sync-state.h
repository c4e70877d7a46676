#pragma once

#include "store/book/kassa-record.h"

typedef struct KassaTransaction KassaTransaction;

/* How this copy of the book is shared. None of it is synced, and none of it is secret. */

typedef enum
{
  KASSA_STAGE_PRIVATE,
  KASSA_STAGE_UPLOADING,
  KASSA_STAGE_DOWNLOADING,
  /* Downloading afresh, because the server was restored from a backup or the book has moved; or
   * catching up, because this copy was. */
  KASSA_STAGE_RECOVERING,
  KASSA_STAGE_LIVE,
} KassaStage;

typedef enum
{
  KASSA_ROLE_OWNER,
  KASSA_ROLE_EDITOR,
  KASSA_ROLE_VIEWER,
} KassaRole;

typedef struct
{
  char *url;
  char *api_key;     /* Supabase's publishable key, or NULL */
  char *fingerprint; /* of the one certificate to trust, or NULL for the system's authorities */
} KassaServer;

typedef struct
{
  KassaStage stage;
  KassaServer server; /* its URL is NULL until someone has signed in */
  char *email;
  KassaId user;
  KassaRole role;
  char *ended;          /* the server's word for why it no longer admits this user, or NULL */
  KassaId private_book; /* the server book of the private scope; empty until there is one */
} KassaSyncState;

const char *kassa_role_to_string (KassaRole role);
/* Its translated name. */
const char *kassa_role_describe (KassaRole role);
/* What is not a known role may only view. */
KassaRole kassa_role_from_string (const char *text);
void kassa_server_copy (KassaServer *self, const KassaServer *other);
void kassa_server_clear (KassaServer *self);

KassaSyncState *kassa_sync_state_load (KassaDb *db);
void kassa_sync_state_free (KassaSyncState *self);
KassaStage kassa_sync_state_get_stage (KassaDb *db);
gboolean kassa_sync_state_is_active (KassaDb *db);
/* Whether records are still missing, so that totals may be wrong. */
gboolean kassa_sync_state_is_incomplete (KassaDb *db);
gboolean kassa_sync_state_is_recovering (KassaDb *db, KassaScope scope);
gboolean kassa_sync_state_is_read_only (KassaDb *db);

void kassa_sync_state_set_stage (KassaTransaction *transaction, KassaStage stage);
void kassa_sync_state_set_server (KassaTransaction *transaction, const KassaServer *server);
void kassa_sync_state_set_user (KassaTransaction *transaction, const char *email, const char *user);
void kassa_sync_state_set_role (KassaTransaction *transaction, KassaRole role);
void kassa_sync_state_set_ended (KassaTransaction *transaction, const char *reason);
void kassa_sync_state_set_private_book (KassaTransaction *transaction, const char *id);
/* For a new, empty book file. */
void kassa_sync_state_start_download (KassaTransaction *transaction, const char *name);
/* Makes the book private. It goes on queueing its changes, so that sharing it again on the same server is
 * like coming back online. */
void kassa_sync_state_stop (KassaTransaction *transaction);
/* Undoes that. FALSE if the book has kept no state of its server. */
gboolean kassa_sync_state_resume (KassaTransaction *transaction);
/* Keeps the book as it shows now, pending edits included, and queues nothing more. */
void kassa_sync_state_forget_server (KassaTransaction *transaction);
/* The same, but the private scope keeps its state, because an upload of the household's follows. */
void kassa_sync_state_forget_household_server (KassaTransaction *transaction);
/* Drops one scope's outbox and all that is known of its server book. */
void kassa_sync_state_forget_scope (KassaTransaction *transaction, KassaScope scope);
/* Drops only its cursors and versions, so that the next pull brings everything. */
void kassa_sync_state_forget_versions (KassaTransaction *transaction, KassaScope scope);
/* Whether a record of the scope has any state that comes from a server. */
gboolean kassa_sync_state_has_server_records (KassaDb *db, KassaScope scope);

G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC (KassaServer, kassa_server_clear)
G_DEFINE_AUTOPTR_CLEANUP_FUNC (KassaSyncState, kassa_sync_state_free)
