#pragma once

#include "store/book/kassa-book.h"

#include <adwaita.h>

/* Who owes whom, the people, their usual shares and their payments. */
#define KASSA_TYPE_PEOPLE_VIEW (kassa_people_view_get_type ())
G_DECLARE_FINAL_TYPE (KassaPeopleView, kassa_people_view, KASSA, PEOPLE_VIEW, GtkBox)

GtkWidget *kassa_people_view_new (KassaBook *book);
