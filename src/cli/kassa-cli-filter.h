#pragma once

#include "cli/kassa-cli.h"
#include "store/bookings/kassa-postings.h"

/* The options that select bookings, for lists and reports. */
typedef struct
{
  const char *account, *search, *category, *group, *payee, *tag, *person, *from, *to, *least, *most;
} KassaFilterOptions;

#define KASSA_FILTER_OPTIONS(values)                                                                         \
  KASSA_OPTION ("account", &(values).account, N_ ("NAME"), N_ ("Only this account")),                        \
      KASSA_OPTION ("search", &(values).search, N_ ("TEXT"),                                                 \
                    N_ ("Only bookings that hold all of these words")),                                      \
      KASSA_OPTION ("category", &(values).category, N_ ("NAME"),                                             \
                    N_ ("Only this category, and of a split only its part")),                                \
      KASSA_OPTION ("group", &(values).group, N_ ("NAME"), N_ ("Only this group of categories")),            \
      KASSA_OPTION ("payee", &(values).payee, N_ ("NAME"), N_ ("Only this payee")),                          \
      KASSA_OPTION ("tag", &(values).tag, N_ ("NAME"), N_ ("Only this tag")),                                \
      KASSA_OPTION ("person", &(values).person, N_ ("NAME"),                                                 \
                    N_ ("Only what this person paid or has a share in")),                                    \
      KASSA_OPTION ("from", &(values).from, N_ ("DATE"), N_ ("The first day")),                              \
      KASSA_OPTION ("to", &(values).to, N_ ("DATE"), N_ ("The last day")),                                   \
      KASSA_OPTION ("min", &(values).least, N_ ("AMOUNT"), N_ ("The smallest amount, in or out")),           \
      KASSA_OPTION ("max", &(values).most, N_ ("AMOUNT"), N_ ("The largest amount, in or out"))

/* Sets the members of `filter` whose option was given. It borrows `search`. */
gboolean kassa_cli_parse_filter (KassaDb *db, const KassaFilterOptions *given, KassaFilter *filter,
                                 GError **error);
