#pragma once

#include <glib.h>

/* From KASSA_PASSWORD or the terminal; NULL if there is neither. */
char *kassa_password_ask (const char *email);
char *kassa_password_require (const char *email, GError **error);
/* From `variable`, or typed twice. */
char *kassa_password_choose (const char *variable, GError **error);
/* From KASSA_RECOVERY_CODE or a prompt. */
char *kassa_password_require_recovery_code (GError **error);
/* From KASSA_FEED_TOKEN or a prompt. */
char *kassa_password_require_feed_token (GError **error);
