#pragma once

#include "store/people/kassa-members.h"
#include "store/replication/kassa-backlog.h"
#include "ui/widgets/kassa-context.h"

/* What Undo cannot take back. Each is a dialog that says what will happen, and then does it. */

void kassa_request_role (KassaContext *context, const KassaMember *member, KassaRole role);
void kassa_request_removal (KassaContext *context, const KassaMember *member);
/* Only where the book is hosted. */
void kassa_request_password_reset (KassaContext *context, const KassaMember *member);
void kassa_request_new_password (KassaContext *context);
void kassa_request_sign_out (KassaContext *context);
void kassa_request_leaving (KassaContext *context);
void kassa_request_stop (KassaContext *context);
void kassa_request_deletion (KassaContext *context);
void kassa_request_discard (KassaContext *context, const KassaId *record, const char *subject);
