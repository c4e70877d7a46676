#pragma once

#include "model/kassa-amount.h"
#include "store/book/kassa-book.h"

typedef enum
{
  KASSA_DIRECTION_ANY,
  KASSA_DIRECTION_OUT,
  KASSA_DIRECTION_IN,
} KassaDirection;

extern const char *const kassa_direction_names[];

/* A rule as a person enters it. It owns its strings, so set them with g_set_str(). What is NULL, empty or 0
 * asks for nothing and changes nothing. */
typedef struct
{
  KassaId id; /* empty for a new rule, until it is saved */
  gint64 position;

  char *if_payee; /* part of the payee's name */
  char *if_text;  /* part of the note or of the statement's text */
  KassaId if_account;
  KassaDirection direction;
  KassaAmount least, most;       /* without a sign */
  const KassaCurrency *currency; /* of those two */

  /* Names, which are created when saved if they are new. */
  char *payee;
  char *category;
  char *tags;       /* with commas between them */
  KassaId transfer; /* the other account */

  JsonObject *seen_fields;
} KassaRule;

/* So many steps down the list, or up if negative. */
typedef struct
{
  KassaId id;
  int step;
} KassaRuleShift;

KassaRule *kassa_rule_new (void);
KassaRule *kassa_rule_load (KassaDb *db, const char *id, GError **error);
/* A new rule that would treat bookings of the same payee like this one. */
KassaRule *kassa_rule_propose (KassaBook *book, const char *booking, GError **error);
void kassa_rule_free (KassaRule *self);
/* That of the rule's account, or else the book's. */
const KassaCurrency *kassa_rule_get_account_currency (KassaDb *db, const char *account);
char *kassa_rule_describe_conditions (KassaBook *book, const KassaRule *self);
char *kassa_rule_describe_effects (KassaBook *book, const KassaRule *self);
/* A KassaWriteFunc whose data is the rule. One that the book does not have goes to the end of the list. */
gboolean kassa_rule_save (KassaTransaction *transaction, gpointer rule, GError **error);
/* A KassaWriteFunc whose data is a KassaRuleShift. */
gboolean kassa_rule_shift (KassaTransaction *transaction, gpointer shift, GError **error);

/* KassaRule, in the order in which they apply. */
GPtrArray *kassa_rules_load (KassaDb *db);
GListModel *kassa_rule_list_new (KassaBook *book);

G_DEFINE_AUTOPTR_CLEANUP_FUNC (KassaRule, kassa_rule_free)
