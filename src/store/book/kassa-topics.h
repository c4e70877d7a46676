#pragma once

#include "model/kassa-record-type.h"

/* What a transaction touched, as bits. */
typedef guint64 KassaTopics;

#define KASSA_N_TOPICS 64
#define KASSA_TOPIC(bit) ((KassaTopics) 1 << (bit))
#define KASSA_TOPIC_OUTBOX KASSA_TOPIC (0)
#define KASSA_TOPIC_SHARING KASSA_TOPIC (1)
#define KASSA_TOPIC_HISTORY KASSA_TOPIC (2)
#define KASSA_TOPIC_UNREADABLE KASSA_TOPIC (3)
#define KASSA_TOPIC_RECORDS(type) KASSA_TOPIC (4 + (type))
/* A booking that is reimbursable or a repayment, or the amounts derived from them. */
#define KASSA_TOPIC_REIMBURSED_BOOKINGS KASSA_TOPIC (KASSA_N_TOPICS - 1)
#define KASSA_TOPIC_NAMES                                                                                    \
  (KASSA_TOPIC_RECORDS (KASSA_RECORD_ACCOUNT) | KASSA_TOPIC_RECORDS (KASSA_RECORD_CATEGORY)                  \
   | KASSA_TOPIC_RECORDS (KASSA_RECORD_PAYEE) | KASSA_TOPIC_RECORDS (KASSA_RECORD_TAG)                       \
   | KASSA_TOPIC_RECORDS (KASSA_RECORD_PERSON))

G_STATIC_ASSERT (4 + KASSA_N_RECORD_TYPES < KASSA_N_TOPICS);
