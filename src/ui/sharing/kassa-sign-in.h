#pragma once

#include "store/book/kassa-book.h"
#include "sync/kassa-account-key.h"
#include "ui/sharing/kassa-step.h"

/* The steps that find a server and sign in to it. A dialog's data is, or starts with, a KassaSignIn. */

/* Two entry rows for choosing a password. */
typedef struct
{
  GtkEditable *first, *second;
} KassaNewPassword;

typedef struct
{
  /* What the dialog knows beforehand. */
  KassaServer server;
  char *email;
  char *code; /* an invitation's, which admits a new account */
  gboolean may_create;
  gboolean keeps_sign_in; /* a password is asked for only if the server needs one */
  /* What it is all for. `finish` runs on the worker, with `session` signed in. */
  KassaWorkFunc finish;
  KassaStepFunc done;
  KassaSession *session;

  /* The steps' own. */
  KassaServer typed;
  char *offered_fingerprint;
  char *password;
  char *typed_code;
  char *new_password;
  char *recovery_code;
  KassaAccountKeyState key_state;
  gboolean is_own_password; /* the user has just reset it, and nobody else knows it */
  KassaBook *window_book;   /* may be NULL */
  gboolean converts;
  gboolean creates;
  gboolean created;
  gboolean needs_password;
  GtkEditable *address_row, *key_row, *email_row, *code_row, *reset_code_row, *recovery_row;
  KassaNewPassword password_rows, reset_rows, unlock_rows, new_key_rows;
  AdwToggleGroup *mode;
  GtkWidget *forgot_link, *convert_link;
} KassaSignIn;

void kassa_sign_in_clear (KassaSignIn *self);
KassaStep *kassa_account_step_new (KassaSignIn *self);
/* Runs `finish` with the present sign-in of `server` and `email`, and shows that step only if it needs a
 * password. */
void kassa_sign_in_finish_or_ask (KassaSignIn *self, KassaStep *step, const char *status);

/* The host and port, for people. */
char *kassa_server_describe (const KassaServer *server);
KassaNewPassword kassa_new_password_add (GtkListBox *list, const char *title);
/* Refuses an empty password, and two that differ. */
gboolean kassa_new_password_read (const KassaNewPassword *self, KassaStep *step, char **password);
