#pragma once

#include "cli/kassa-cli.h"
#include "store/bookings/kassa-bookings.h"

/* The options that describe a booking or a schedule's bookings; NULL where not given. */
typedef struct
{
  const char *account, *amount, *to_account, *to_amount, *date, *payee, *category, *tags, *note, *payer,
      *shares;
  GStrv splits;
  gboolean unlock;
} KassaEntered;

#define KASSA_ENTRY_OPTIONS(entered)                                                                         \
  KASSA_OPTION ("account", &(entered).account, N_ ("NAME"), N_ ("The account")),                             \
      KASSA_OPTION ("amount", &(entered).amount, N_ ("AMOUNT"), N_ ("The amount; money out is negative")),   \
      KASSA_OPTION ("date", &(entered).date, N_ ("YYYY-MM-DD"), N_ ("The day; today by default")),           \
      KASSA_OPTION ("payee", &(entered).payee, N_ ("NAME"), N_ ("Who was paid, or who paid")),               \
      KASSA_OPTION ("category", &(entered).category, N_ ("NAME"), N_ ("The category")),                      \
      { "split",                                                                                             \
        0,                                                                                                   \
        0,                                                                                                   \
        G_OPTION_ARG_FILENAME_ARRAY,                                                                         \
        &(entered).splits,                                                                                   \
        N_ ("A part of a split; give one for each. “[ACCOUNT]=AMOUNT” is a transfer"),                       \
        N_ ("CATEGORY=AMOUNT") },                                                                            \
      KASSA_OPTION ("tags", &(entered).tags, N_ ("NAMES"), N_ ("Tags, with commas between them")),           \
      KASSA_OPTION ("note", &(entered).note, N_ ("TEXT"), N_ ("A note")),                                    \
      KASSA_OPTION ("to-account", &(entered).to_account, N_ ("NAME"),                                        \
                    N_ ("The account that a transfer goes to")),                                             \
      KASSA_OPTION ("to-amount", &(entered).to_amount, N_ ("AMOUNT"),                                        \
                    N_ ("What arrives there, in another currency")),                                         \
      KASSA_OPTION ("paid-by", &(entered).payer, N_ ("PERSON"),                                              \
                    N_ ("Who paid, in the place of an account")),                                            \
      KASSA_OPTION ("for", &(entered).shares, N_ ("SHARES"),                                                 \
                    N_ ("For whom: “A;B”, “A:2;B:1”, “A=-7;B=-3”, or “” for nobody else"))

#define KASSA_UNLOCK_OPTION(variable)                                                                        \
  KASSA_FLAG ("unlock", (variable), N_ ("Change it even if it is reconciled"))

/* Reads "A;B", "A:2;B:1" or "A=-7;B=-3" into the draft's shares. */
gboolean kassa_cli_enter_shares (KassaDb *db, const char *text, const KassaCurrency *currency,
                                 KassaDraft *draft, GError **error);
gboolean kassa_cli_enter (KassaDb *db, const KassaEntered *entered, KassaDraft *draft, GError **error);
