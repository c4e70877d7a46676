#pragma once

#include "model/kassa-amount.h"
#include "store/book/kassa-book.h"

#define KASSA_MAX_BALANCE_ENTRIES 100

/* Positive if the person is owed it. */
typedef struct
{
  const KassaCurrency *currency;
  KassaAmount amount;
} KassaPersonBalance;

typedef struct
{
  KassaId id;
  char *name;
  gboolean archived;
  KassaId member; /* their login, or empty */
  char *email;    /* NULL unless that is one of the book's members now */
  gboolean is_me;
  GArray *balances; /* KassaPersonBalance that are not zero */
} KassaPerson;

/* A shared booking or a settlement, and what it did to one person's balance. */
typedef struct
{
  KassaId id;
  gboolean settlement;
  KassaDate date;
  char *title; /* a booking's payee or category, or who was paid back; may be NULL */
  char *payer;
  char *icon, *color;
  KassaPersonBalance effect;
} KassaBalanceEntry;

void kassa_person_free (KassaPerson *self);
/* KassaPerson, archived ones last, by name. */
GPtrArray *kassa_persons_load (KassaDb *db);
GListModel *kassa_person_list_new (KassaBook *book);
/* Saves the name, `archived` and `member`, and takes that login from anyone else. An empty ID adds a person.
 */
gboolean kassa_person_save (KassaTransaction *transaction, KassaPerson *person, GError **error);

GListModel *kassa_balance_entry_list_new (KassaBook *book, const char *person);
