#pragma once

#include "formats/common/kassa-statement.h"

#include <gio/gio.h>

/* What the reader of one file format implements. */

#define KASSA_MAX_FILE_MIB 512
#define KASSA_MAX_FILE_ROWS 2000000

typedef enum
{
  KASSA_DATE_ORDER_AUTO,
  KASSA_DATE_ORDER_DMY,
  KASSA_DATE_ORDER_MDY,
  KASSA_DATE_ORDER_YMD,
} KassaDateOrder;

/* What an amount without a sign means. */
typedef enum
{
  KASSA_UNSIGNED_AUTO,
  KASSA_UNSIGNED_IN,
  KASSA_UNSIGNED_OUT,
  KASSA_UNSIGNED_MIXED, /* out, but for rows whose category or text names an income */
} KassaUnsigned;

/* What an amount without a decimal mark counts. */
typedef enum
{
  KASSA_AMOUNT_UNIT_AUTO,
  KASSA_AMOUNT_UNIT_WHOLE,
  KASSA_AMOUNT_UNIT_CENTS,
} KassaAmountUnit;

/* How a column of fees relates to the amounts. */
typedef enum
{
  KASSA_FEES_AUTO,
  KASSA_FEES_INCLUDED,
  KASSA_FEES_ADDED,
  KASSA_FEES_SIGNED, /* added with their own sign; only a profile says so */
} KassaFees;

/* What becomes of a row whose status word is unknown. */
typedef enum
{
  KASSA_UNKNOWN_STATES_ASK,
  KASSA_UNKNOWN_STATES_REVIEW,
  KASSA_UNKNOWN_STATES_BOOK,
  KASSA_UNKNOWN_STATES_SKIP,
} KassaUnknownStates;

/* Whether the categories of a table that the book lacks are created. */
typedef enum
{
  KASSA_CATEGORIES_AUTO,
  KASSA_CATEGORIES_CREATE,
  KASSA_CATEGORIES_EXISTING,
} KassaCategoryMode;

/* The code page of a file that is not in UTF-8. */
typedef enum
{
  KASSA_ENCODING_AUTO,
  KASSA_ENCODING_WESTERN,
  KASSA_ENCODING_CENTRAL_EUROPEAN,
  KASSA_ENCODING_BALTIC,
} KassaEncoding;

/* What a column of a table holds. */
typedef enum
{
  KASSA_COLUMN_NONE,
  KASSA_COLUMN_DATE,
  KASSA_COLUMN_AMOUNT,
  KASSA_COLUMN_OUT,
  KASSA_COLUMN_IN,
  KASSA_COLUMN_DIRECTION,
  KASSA_COLUMN_FEE,
  KASSA_COLUMN_BALANCE,
  KASSA_COLUMN_CURRENCY,
  KASSA_COLUMN_PAYEE,
  KASSA_COLUMN_PAYER,
  KASSA_COLUMN_TEXT,
  KASSA_COLUMN_TYPE,
  KASSA_COLUMN_NOTE,
  KASSA_COLUMN_CATEGORY,
  KASSA_COLUMN_STATUS,
  KASSA_COLUMN_ACCOUNT,
  KASSA_COLUMN_ID,
  KASSA_COLUMN_PURCHASE_DATE,
  KASSA_N_COLUMN_ROLES,
} KassaColumnRole;

/* What a person can settle. A reader that fails with KASSA_ERROR_AMBIGUOUS names one. */
typedef enum
{
  KASSA_QUESTION_NONE,
  KASSA_QUESTION_DATE_ORDER,
  KASSA_QUESTION_DECIMAL_MARK,
  KASSA_QUESTION_UNSIGNED,
  KASSA_QUESTION_FEES,
  KASSA_QUESTION_AMOUNT_UNIT,
  KASSA_QUESTION_ENCODING,
  KASSA_QUESTION_UNKNOWN_STATES,
  KASSA_QUESTION_CATEGORIES,
  KASSA_QUESTION_COLUMNS, /* the last, and the only one without a list of choices */
} KassaQuestion;

#define KASSA_MAX_CHOICES 3
#define KASSA_FOREACH_CHOICE_QUESTION(question)                                                              \
  for (KassaQuestion (question) = KASSA_QUESTION_DATE_ORDER; (question) < KASSA_QUESTION_COLUMNS;            \
       (question)++)

/* A question's answer is the index of a choice plus one, or 0 for none. */
typedef struct
{
  const char *name;  /* of its command-line option, and of its stored answer */
  const char *title; /* untranslated, as the labels are */
  struct
  {
    const char *name, *label;
  } choices[KASSA_MAX_CHOICES + 1]; /* up to one without a name */
} KassaQuestionInfo;

/* What a file has shown about its layout, and what a shorter file of that layout may not show. Zero where
 * unknown. */
typedef struct
{
  KassaDateOrder date_order;
  KassaUnsigned unsigned_amounts;
} KassaConventions;

/* What the book knows that bears on a file's signs, units and dates. */
typedef struct
{
  gboolean has_account;
  KassaAccountKind account_kind;
  /* 1 for a payee who usually pays in, -1 for one who is usually paid, or else 0. May be NULL. */
  int (*get_payee_sign) (const char *payee, gpointer data);
  gpointer data;
  const KassaCurrency *currency; /* of the chosen account, or else of the book; may be NULL */
  KassaDate today;               /* or 0 */
  KassaConventions conventions;  /* of the account's earlier files with this layout */
} KassaBookEvidence;

/* A person's answers. All zero leaves everything to the reader. */
typedef struct
{
  KassaDateOrder date_order;
  char decimal_mark;
  KassaUnsigned unsigned_amounts;
  GArray *roles; /* a KassaColumnRole for each column, or NULL */
  KassaFees fees;
  KassaUnknownStates unknown_states;
  KassaCategoryMode categories;
  KassaAmountUnit amount_unit;
  KassaEncoding encoding;
  const char *sheet; /* the name of the only sheet of a workbook to read, or NULL; not owned */
  KassaBookEvidence evidence;
} KassaReadOptions;

typedef struct
{
  char *title;  /* empty if the table has no header */
  char *sample; /* its first value */
  KassaColumnRole role;
} KassaColumn;

/* How far a reader got, also when it fails. Start with all zero. */
typedef struct
{
  KassaQuestion question;
  GArray *columns; /* KassaColumn; NULL if no table was found */
  char *layout;    /* the same for all files that one bank writes in this way; NULL if no option applies */
  GStrv sheets;    /* the names of a workbook's sheets that have a table; NULL for other files */
  char *profile;   /* the name of the bank whose layout it is, or NULL */
  guint relevant_questions; /* bit 1 << KassaQuestion for each that applies, from KASSA_QUESTION_FEES on */
  KassaConventions conventions;
  gboolean has_assumed_signs; /* the rows are too few to show what their signs mean */
} KassaReadReport;

/* One format. `detect` looks at content only, and `read` adds to the statement. Readers of XML, which
 * declares its encoding, and of binary formats have the second pair of functions instead. */
typedef struct
{
  gboolean (*detect) (const char *text);
  /* It may write into `text`. */
  gboolean (*read) (char *text, const KassaReadOptions *options, KassaStatement *statement,
                    KassaReadReport *report, GCancellable *cancellable, GError **error);
  gboolean (*detect_bytes) (GBytes *bytes);
  gboolean (*read_bytes) (GBytes *bytes, KassaStatement *statement, GCancellable *cancellable,
                          GError **error);
} KassaReader;

void kassa_read_report_clear (KassaReadReport *self);
const KassaQuestionInfo *kassa_question_get_info (KassaQuestion question);
/* The answer that has this choice's name, or 0. */
int kassa_question_parse_answer (KassaQuestion question, const char *name);
int kassa_read_options_get_answer (const KassaReadOptions *self, KassaQuestion question);
void kassa_read_options_set_answer (KassaReadOptions *self, KassaQuestion question, int answer);
/* The KassaColumnRole of a list such as "date,-,amount". */
GArray *kassa_column_roles_parse (const char *text, GError **error);
/* All roles' words, with commas between them. */
char *kassa_column_roles_list_names (void);
/* The word for a role on the command line, and its translated label. */
const char *kassa_column_role_get_name (KassaColumnRole role);
const char *kassa_column_role_get_label (KassaColumnRole role);

G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC (KassaReadReport, kassa_read_report_clear)
