#pragma once

#include "ui/sharing/kassa-sign-in.h"

/* Asks for the address, has an unknown certificate compared, and goes on to the account. */
KassaStep *kassa_server_step_new (KassaSignIn *self, const char *title, const char *description);
/* In groups and lines that two people can read to each other. */
char *kassa_fingerprint_format (const char *fingerprint);
