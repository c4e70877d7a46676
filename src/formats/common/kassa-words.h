#pragma once

#include "formats/common/kassa-format.h"

/* What the words in a statement mean, in the usual European languages. */

typedef enum
{
  KASSA_WORDS_DEBIT,
  KASSA_WORDS_CREDIT,
  KASSA_WORDS_SALE, /* a debit to the buyer, but a credit to the seller */
  KASSA_WORDS_PENDING,
  KASSA_WORDS_CANCELLED,
  KASSA_WORDS_BALANCE,       /* anywhere in a label */
  KASSA_WORDS_BALANCE_ALONE, /* so plainly that it cannot be a booking's text */
  KASSA_WORDS_OPENING,
  KASSA_WORDS_AVAILABLE,
  KASSA_WORDS_OTHER_BALANCE, /* an average, or one of points or pending payments */
  KASSA_WORDS_BEFORE,
  KASSA_WORDS_TOTAL,
  KASSA_WORDS_ACCOUNT,
  KASSA_WORDS_ACCOUNT_ALONE, /* a mere label, unlike “Girokonto” */
  KASSA_WORDS_ACCOUNT_NAME,
  KASSA_WORDS_CURRENCY,
  KASSA_WORDS_CARD,
  KASSA_WORDS_PAYMENT,
  KASSA_WORDS_CARD_PURCHASE, /* a payment with a card, not to it */
  KASSA_WORDS_CARD_PAYOFF,
  KASSA_WORDS_BOOKED,
  KASSA_WORDS_COMPLETED,   /* the words for booked that can only be a status */
  KASSA_WORDS_OWN_ACCOUNT, /* a name such as "Savings", or a masked number */
  KASSA_WORDS_LEDGER_CATEGORY,
  KASSA_WORDS_BATCH, /* a row that the rows below it break down */
  KASSA_WORDS_SECTION_PENDING,
  KASSA_WORDS_SECTION_OUT,
  KASSA_WORDS_SECTION_IN,
  KASSA_WORDS_PENDING_PREFIX,
  KASSA_WORDS_BALANCE_ROW, /* an opening or closing balance, whatever else its row says */
  KASSA_WORDS_TOTAL_ROW,
  KASSA_WORDS_MONEY_IN, /* in a booking's text */
  KASSA_WORDS_MONEY_OUT,
  KASSA_WORDS_SALARY,
  KASSA_WORDS_RENT,
  KASSA_WORDS_CENT_AMOUNT, /* a kind of payment that is often a few cents */
  KASSA_WORDS_SHOP,        /* money out that does not recur on a fixed day */
  KASSA_WORDS_EXCHANGE,
  KASSA_WORDS_BALANCE_LABEL, /* a text that may be a balance's, if the arithmetic agrees */
  KASSA_WORDS_TOTAL_LABEL,
  KASSA_WORDS_BARE_BALANCE, /* may as well be a payee */
  KASSA_WORDS_BALANCE_SHOP, /* more likely is one */
  KASSA_WORDS_HOLD_TEXT,
  KASSA_WORDS_FALSE,
  KASSA_WORDS_TRUE,
  KASSA_WORDS_US_BANKING,
  KASSA_WORDS_COMMONWEALTH_BANKING,
  KASSA_WORDS_PAYMENT_KIND, /* a text that names nobody */
  KASSA_WORDS_PARTY_LABEL,  /* before the colon in a line of a description */
  /* In the type of a row. */
  KASSA_WORDS_BUY,
  KASSA_WORDS_SELL,
  KASSA_WORDS_TYPE_OUT,
  KASSA_WORDS_TYPE_IN,
  KASSA_WORDS_REFUND,
  KASSA_WORDS_TYPE_DECLINED,
  KASSA_WORDS_TYPE_HOLD,
  KASSA_WORDS_TYPE_DOUBTFUL, /* of a row that may move no money even if it is completed */
  KASSA_WORDS_MEMO,
  KASSA_WORDS_HOLD_SUFFIX,
  KASSA_WORDS_WALLET_BALANCE,
  KASSA_WORDS_LINKED_ACCOUNT,
  KASSA_WORDS_FUNDING_SOURCE,
  KASSA_WORDS_DESTINATION,
  KASSA_WORDS_REFUNDED,
  KASSA_WORDS_HOLD,
  KASSA_WORDS_SOURCE_AMOUNT,
  KASSA_WORDS_TARGET_AMOUNT,
  KASSA_WORDS_TARGET_CURRENCY,
  KASSA_WORDS_STATEMENT_CREDIT,
  KASSA_WORDS_REVERSAL,
  KASSA_WORDS_INTEREST,
  KASSA_WORDS_CHARGE, /* on money in, such as "Dividend tax" */
  /* In headings. */
  KASSA_WORDS_ENGLISH_DATE,
  KASSA_WORDS_ENGLISH_BALANCE,
  KASSA_WORDS_ACTION, /* names a column of types */
  KASSA_WORDS_SECURITY_NAME,
  KASSA_WORDS_SECURITY,
  KASSA_WORDS_QUANTITY,
  KASSA_WORDS_UNIT_PRICE,
  KASSA_WORDS_UNIT, /* a currency or a coin */
  KASSA_WORDS_CENTS,
  KASSA_WORDS_NET,
  KASSA_WORDS_BILLED,
  KASSA_WORDS_OWN_CURRENCY,
  KASSA_WORDS_BOOKED_FLAG,
  KASSA_WORDS_PAYMENTS_COLUMN,
  KASSA_WORDS_PAYMENT_METHOD,
  KASSA_WORDS_WITH_FEES,
  KASSA_WORDS_WITHOUT_FEES,
  KASSA_WORDS_GRAND_TOTAL,
  KASSA_WORDS_COST,
  KASSA_WORDS_CARD_DETAIL, /* a column that only a card's statement has */
  KASSA_WORDS_TAX,
  KASSA_WORDS_ORIGINAL,
  KASSA_WORDS_PENDING_FLAG,
  KASSA_WORDS_FAILURE_FLAG,
  KASSA_WORDS_HOLDER,
  KASSA_WORDS_PLAIN_NAME,
  KASSA_WORDS_PURCHASE_DATE,
  KASSA_WORDS_PRODUCT,
  KASSA_WORDS_ATTRIBUTE, /* of a party, such as its place or reference */
  KASSA_WORDS_PARTY_NAME,
  KASSA_WORDS_COUNTERPARTY,
  KASSA_WORDS_BANK,
  KASSA_WORDS_CARD_OR_TYPE,
  KASSA_WORDS_SURCHARGE,
  KASSA_WORDS_EXCHANGE_RATE,
  KASSA_WORDS_FAILURE_DATE,
  KASSA_WORDS_CREDIT_LIMIT,
  KASSA_WORDS_SORT_CODE,
  KASSA_WORDS_PAYER_ONLY, /* names the payer, but not also the payee */
  KASSA_WORDS_DESCRIPTION,
  KASSA_WORDS_STATEMENT_DATE,
  KASSA_WORDS_INCOME_FLAG,
  KASSA_WORDS_NO_MONEY,      /* numbers that count something else */
  KASSA_WORDS_CARRY_FORWARD, /* a balance from an earlier page or period, or a transfer */
  KASSA_WORDS_REVERSAL_FLAG,
  KASSA_WORDS_REVERSED_FLAG, /* those of the above that mark the original row */
  KASSA_WORDS_CREATION_DATE,
  KASSA_WORDS_EVENT_DATE,
  KASSA_WORDS_DEBIT_ACCOUNT,
  KASSA_WORDS_CREDIT_ACCOUNT,
  KASSA_WORDS_LEDGER_EXPENSE,
  KASSA_WORDS_SPLIT_PARENT,
  KASSA_WORDS_TRANSFER_SIDE, /* "From account" or "To account", which most tables fill only for transfers */
  KASSA_N_WORDS,
} KassaWords;

/* Of columns with one role, the higher rank is the likelier. */
typedef struct
{
  KassaColumnRole role;
  int rank; /* 0 for an unknown heading */
} KassaHeading;

/* Of an amount that has its fees taken off already. */
#define KASSA_RANK_NET_AMOUNT 4

/* In lower case, without accents, and with one space for each run of punctuation. Empty for text that is too
 * long to be a label. */
char *kassa_words_normalize (const char *text);
gboolean kassa_words_match_normalized (KassaWords words, const char *text);
gboolean kassa_words_match (KassaWords words, const char *text);
/* The same two for text that may be in camel case, such as "BookingDate". */
char *kassa_words_normalize_identifier (const char *text);
gboolean kassa_words_match_identifier (KassaWords words, const char *text);
/* -1 for a word such as "debit", 1 for one such as "CR", or else 0. */
int kassa_words_get_sign (const char *text);
KassaHeading kassa_words_read_heading (const char *text);
