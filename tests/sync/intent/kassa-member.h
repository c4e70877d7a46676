#pragma once

#include "kassa-bank.h"
#include "store/book/kassa-book.h"

/* What a member does on their device, through the functions that the window uses. */

typedef struct
{
  TrueMonth month;
  KassaId accounts[N_ACCOUNTS], categories[N_CATEGORIES], people[2];
  KassaId nickname; /* a second record of member 1, until someone merges it */
  /* What the members have merged: equal numbers are one account or category. */
  int account_groups[N_ACCOUNTS], category_groups[N_CATEGORIES];
  /* Two members merged one record into different ones, so a group may be several in the book. */
  gboolean has_merge_conflict;
} Household;

/* Each asserts that it worked, and prints what it does if KASSA_TRACE is set. */

void member_set_up_book (KassaBook *book, Household *household);
/* `amount` is the payment's, or a typing error. */
void member_type_payment (KassaBook *book, const Household *household, const Payment *payment, gint64 amount);
/* Gives the imported bookings of the payment's account, amount and payee its category, split and shares, or
 * makes one a transfer. */
void member_edit_imported (KassaBook *book, const Household *household, const Payment *payment);
void member_import (KassaBook *book, const Household *household, int account, int first_day, int last_day,
                    StatementFormat format);
void member_post_bills (KassaBook *book, int today, gboolean ticks_manual);
void member_record_repayment (KassaBook *book, const Household *household, int day);
void member_move_budget (KassaBook *book, const Household *household);
void member_type_balance (KassaBook *book, const Household *household, int account, gint64 balance, int day);
/* Does nothing if the cleared bookings differ from the bank's balance. */
void member_reconcile (KassaBook *book, const Household *household, int account, int day);
/* Returns FALSE if the two are one already. */
gboolean member_merge (KassaBook *book, KassaRecordType type, const KassaId *source, const KassaId *target);
void member_rename (KassaBook *book, KassaRecordType type, const KassaId *id, const char *suffix);
void member_answer (KassaBook *book, const char *item, const char *answer);

#define TRACE(...) (g_getenv ("KASSA_TRACE") ? g_printerr (__VA_ARGS__) : (void) 0)
