#pragma once

#include "kassa-member.h"

/* Compares a book with the true month. */

/* Each balance, budget figure and debt that is wrong, on a line of its own; empty if all are right. */
char *audit_list_errors (KassaBook *book, const Household *household);
/* Answers one item of Review as a member would who knows the true month. FALSE if Review is empty. */
gboolean audit_answer_item (KassaBook *book, Household *household);

void audit_trace_records (KassaBook *book);
