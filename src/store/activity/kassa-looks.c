#include "store/activity/kassa-looks.h"

#include <glib/gi18n.h>

/* The first of each stands in for an unknown word. */
const KassaLook kassa_category_icons[] = {
  { "tag", N_ ("Tag") },
  { "groceries", N_ ("Shopping Cart") },
  { "eating-out", N_ ("Cutlery") },
  { "coffee", N_ ("Cup") },
  { "shopping", N_ ("Bag") },
  { "clothing", N_ ("Shirt") },
  { "housing", N_ ("House") },
  { "utilities", N_ ("Lightning") },
  { "repairs", N_ ("Wrench") },
  { "garden", N_ ("Leaf") },
  { "phone", N_ ("Phone") },
  { "subscriptions", N_ ("Repeat") },
  { "transport", N_ ("Bus") },
  { "car", N_ ("Car") },
  { "fuel", N_ ("Fuel Pump") },
  { "travel", N_ ("Plane") },
  { "health", N_ ("Heart") },
  { "sport", N_ ("Dumbbell") },
  { "insurance", N_ ("Shield") },
  { "children", N_ ("Teddy Bear") },
  { "pets", N_ ("Paw") },
  { "education", N_ ("Graduation Cap") },
  { "leisure", N_ ("Ticket") },
  { "music", N_ ("Music") },
  { "gifts", N_ ("Gift") },
  { "savings", N_ ("Piggy Bank") },
  { "loan", N_ ("Percent") },
  { "salary", N_ ("Briefcase") },
  { "income", N_ ("Incoming") },
  { "cash", N_ ("Banknote") },
  { NULL },
};

const KassaLook kassa_category_colors[] = {
  { "slate", N_ ("Slate") },   { "blue", N_ ("Blue") },
  { "teal", N_ ("Teal") },     { "green", N_ ("Green") },
  { "yellow", N_ ("Yellow") }, { "orange", N_ ("Orange") },
  { "red", N_ ("Red") },       { "pink", N_ ("Pink") },
  { "purple", N_ ("Purple") }, { NULL },
};

const KassaLook *
kassa_look_find (const KassaLook *looks, const char *word)
{
  for (const KassaLook *look = looks; word && look->word; look++)
    if (g_str_equal (look->word, word))
      return look;
  return looks;
}
