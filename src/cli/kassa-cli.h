#pragma once

#include "cli/table/kassa-row-writer.h"
#include "model/kassa-amount.h"
#include "store/book/kassa-book.h"

/* One run of kassa-cli. */
typedef struct KassaCli KassaCli;

typedef struct
{
  const char *name;     /* one word or two */
  const char *operands; /* such as "ID", for the help */
  const char *summary;  /* untranslated */
  gboolean (*run) (KassaCli *cli, GError **error);
  /* In the place of `run`, for a command that only writes to the ID that it takes, which is the data. */
  KassaWriteFunc write;
} KassaCommand;

struct KassaCli
{
  const KassaCommand *command;
  GStrv arguments;
  char *book_path; /* from --book, or NULL */
  gboolean json;
  KassaView view;    /* from --view */
  KassaBook *book;   /* once opened */
  GPtrArray *values; /* the options' strings */
  GStrv rest;        /* the operands that one ending in "…" stands for */
};

/* Each list ends with a command that has no name. */
extern const KassaCommand kassa_asset_commands[];
extern const KassaCommand kassa_reimbursement_commands[];
extern const KassaCommand kassa_backup_commands[];
extern const KassaCommand kassa_book_commands[];
extern const KassaCommand kassa_booking_commands[];
extern const KassaCommand kassa_import_commands[];
extern const KassaCommand kassa_feed_commands[];
extern const KassaCommand kassa_budget_commands[];
extern const KassaCommand kassa_household_commands[];
extern const KassaCommand kassa_organize_commands[];
extern const KassaCommand kassa_receipt_commands[];
extern const KassaCommand kassa_report_commands[];
extern const KassaCommand kassa_review_commands[];
extern const KassaCommand kassa_rule_commands[];
extern const KassaCommand kassa_schedule_commands[];
extern const KassaCommand kassa_login_commands[];
extern const KassaCommand kassa_sharing_commands[];
extern const KassaCommand kassa_sync_commands[];

/* Arguments are UTF-8 in any locale, so text is taken as it comes, like a file name. */
#define KASSA_OPTION(name, variable, placeholder, help)                                                      \
  { (name), 0, 0, G_OPTION_ARG_FILENAME, (variable), (help), (placeholder) }
#define KASSA_FLAG(name, variable, help) { (name), 0, 0, G_OPTION_ARG_NONE, (variable), (help), NULL }

/* Reads the command's options, which may be NULL, and one operand for each word of its `operands` into the
 * NULL-terminated `const char **` that follow. One in square brackets may be missing. `cli` owns all the
 * strings. */
gboolean kassa_cli_parse (KassaCli *cli, const GOptionEntry *options, GError **error,
                          ...) G_GNUC_NULL_TERMINATED;
/* kassa_cli_parse(), then kassa_cli_open_book(). */
#define kassa_cli_start(cli, options, error, ...)                                                            \
  (kassa_cli_parse ((cli), (options), (error), __VA_ARGS__) && kassa_cli_open_book ((cli), (error)))
/* These leave `*value` as it is if `text` is NULL. */
gboolean kassa_cli_parse_date (const char *text, KassaDate *value, GError **error);
gboolean kassa_cli_parse_switch (const char *text, gboolean *value, GError **error);
gboolean kassa_cli_parse_word (const char *text, const char *const *words, int *value, GError **error);
gboolean kassa_cli_parse_number (const char *text, int least, int most, int *value, GError **error);
gboolean kassa_cli_require (const char *value, const char *option, GError **error);
/* Opens the book of --book, or the one used last, as `cli->book`. */
gboolean kassa_cli_open_book (KassaCli *cli, GError **error);
/* Reports a read of the book that failed. Call it between reading and printing. */
gboolean kassa_cli_check_reads (KassaCli *cli, GError **error);

/* Takes `value`, and prints it with --json; otherwise prints `text`, if not NULL, as a line. Always TRUE. */
gboolean kassa_cli_print (KassaCli *cli, JsonObject *value, const char *text);
gboolean kassa_cli_print_id (KassaCli *cli, const char *id);
/* As kassa_cli_print_table(), for rows of the strings `members` that are too many to keep. */
gboolean kassa_cli_stream_table (KassaCli *cli, const char *const *members, const char *const *columns,
                                 KassaRowSource source, gpointer data, GError **error);
/* Takes `rows`, an array of objects, and prints it with --json; otherwise a table of their `columns`. A
 * column whose name starts with ">" is aligned to the right. */
gboolean kassa_cli_print_table (KassaCli *cli, JsonArray *rows, const char *const *columns, GError **error);
/* Adds an object to `rows`, from pairs of a name and a string, where NULL becomes null. */
JsonObject *kassa_cli_add_row (JsonArray *rows, ...) G_GNUC_NULL_TERMINATED;
void kassa_cli_set_amount (JsonObject *row, const char *name, KassaAmount amount,
                           const KassaCurrency *currency);
/* Says on standard error that the file that was written has private accounts, if it does. */
void kassa_cli_warn_of_private_data (KassaCli *cli);
/* A line on standard error, unless `text` is NULL. */
void kassa_cli_warn (const char *text);
