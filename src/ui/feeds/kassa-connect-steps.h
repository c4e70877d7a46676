#pragma once

#include "feeds/kassa-enable-banking.h"
#include "feeds/kassa-feed-fetch.h"
#include "ui/sharing/kassa-step.h"
#include "ui/widgets/kassa-context.h"

/* The data of the steps of the dialog for feeds. */
typedef struct
{
  KassaContext *window;
  KassaBook *book;
  gboolean is_private; /* the dialog was opened in the Mine view */
  KassaFeed *feed;     /* the one that is shown or being connected */
  KassaFeedResult result;
  KassaAuthorization authorization;

  /* A worker thread reads `input` instead of a widget. `spent_input` is the token or address that was used.
   */
  char *input, *spent_input;
  GtkEditable *token_entry, *application_entry, *country_entry, *address_entry;
  AdwActionRow *key_row;
  AdwComboRow *bank_row;
  GPtrArray *link_rows; /* AdwComboRow, one for each account of `feed` */
} KassaFeedSession;

KassaFeedSession *kassa_feed_session_new (KassaContext *window);
void kassa_feed_session_free (gpointer session);
/* Takes `feed`. */
void kassa_feed_session_set_feed (KassaFeedSession *self, KassaFeed *feed);

/* KassaStepFunc for that session. The first two push the steps that connect a new feed. */
void kassa_connect_simplefin (KassaStep *step, gpointer session);
void kassa_connect_enable_banking (KassaStep *step, gpointer session);
void kassa_connect_renew_feed (KassaStep *step, gpointer session);
void kassa_connect_link_accounts (KassaStep *step, gpointer session);
/* Closes the dialog and announces the session's `result`. */
void kassa_connect_finish (KassaStep *step, gpointer session);
