#pragma once

#include "store/book/kassa-sync-state.h"
#include "ui/widgets/kassa-context.h"

/* The dialogs that start sharing, or give it a new sign-in or server. */

void kassa_share_dialog_open (KassaContext *context);
void kassa_move_dialog_open (KassaContext *context);
void kassa_sign_in_dialog_open (KassaContext *context);
void kassa_address_dialog_open (KassaContext *context);
void kassa_server_accounts_dialog_open (KassaContext *context);
void kassa_invite_dialog_open (KassaContext *context);
void kassa_invite_dialog_open_with_news (KassaContext *context, const char *news);
/* `parent` may be the welcome window, and `link` NULL. */
void kassa_join_dialog_open (GtkWindow *parent, const char *link);
