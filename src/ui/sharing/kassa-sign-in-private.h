#pragma once

#include "ui/sharing/kassa-sign-in.h"

/* Follows a sign-in whose password does not open the account key, because it was reset. It gets that key
 * under a password that only the user knows, and then finishes the sign-in. */
KassaStep *kassa_unlock_step_new (KassaSignIn *self);
