#pragma once

#include "store/bookings/kassa-postings.h"

/* A list's row in words. Each result is NULL if the booking has nothing to say there. */

/* "Transfer to Savings", or the categories with a split's "Transfer with Wallet". */
char *kassa_booking_row_describe_purpose (const KassaBookingRow *row);
/* The text of a table's cell, for all columns but the date and the amounts. */
char *kassa_booking_row_dup_text (const KassaBookingRow *row, KassaBookingColumn column);
