#pragma once

#include "server/kassa-call.h"

/* These hash a password. */
void kassa_auth_sign_up (KassaCall *call);
void kassa_auth_sign_in (KassaCall *call);
void kassa_auth_change_password (KassaCall *call);

void kassa_auth_refresh (KassaCall *call);
void kassa_auth_sign_out (KassaCall *call);
void kassa_auth_get_user (KassaCall *call);
void kassa_auth_get_settings (KassaCall *call);
void kassa_auth_recover (KassaCall *call);
