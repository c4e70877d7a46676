#pragma once

#include "model/kassa-booking.h"
#include "store/db/kassa-db.h"

/* Reads what the exports write straight from the bookings' JSON text. Building and freeing a JsonObject for
 * each takes longer than all the rest of an export. */

/* A part of a split, or a share. */
typedef struct
{
  KassaAmount amount;
  const char *account, *category, *note;
  const char *person;
  gint64 weight;
} KassaStreamedPart;

typedef struct
{
  const char *id;
  /* Without its arrays, and with only the accounts, amounts, categories, dates and marks of its sides. */
  KassaBooking view;
  GArray *parts, *shares; /* KassaStreamedPart */
  GPtrArray *tags;
} KassaStreamedBooking;

typedef void (*KassaStreamedBookingFunc) (gpointer data, const KassaStreamedBooking *booking, int side);

/* Calls `func` for each posting, oldest first, with aliases resolved. Returns their number. */
guint kassa_bookings_stream (KassaDb *db, gboolean first_sides_only, KassaStreamedBookingFunc func,
                             gpointer data);
