#include "ui/accounts/kassa-account-tile.h"

#include "store/accounts/kassa-accounts.h"
#include "ui/widgets/kassa-rows.h"

#include <glib/gi18n.h>

struct _KassaAccountTile
{
  GtkListBoxRow parent_instance;

  GtkImage *icon;
  GtkLabel *name;
  GtkWidget *private_mark;
  GtkLabel *balance;
};

G_DEFINE_FINAL_TYPE (KassaAccountTile, kassa_account_tile, GTK_TYPE_LIST_BOX_ROW)

static void
kassa_account_tile_dispose (GObject *object)
{
  gtk_widget_dispose_template (GTK_WIDGET (object), KASSA_TYPE_ACCOUNT_TILE);

  G_OBJECT_CLASS (kassa_account_tile_parent_class)->dispose (object);
}

static void
kassa_account_tile_class_init (KassaAccountTileClass *klass)
{
  GtkWidgetClass *widget_class = GTK_WIDGET_CLASS (klass);

  G_OBJECT_CLASS (klass)->dispose = kassa_account_tile_dispose;

  gtk_widget_class_set_template_from_resource (widget_class, "/kassa/ui/accounts/kassa-account-tile.ui");
  gtk_widget_class_bind_template_child (widget_class, KassaAccountTile, icon);
  gtk_widget_class_bind_template_child (widget_class, KassaAccountTile, name);
  gtk_widget_class_bind_template_child (widget_class, KassaAccountTile, balance);
  gtk_widget_class_bind_template_child (widget_class, KassaAccountTile, private_mark);
}

static void
kassa_account_tile_init (KassaAccountTile *self)
{
  gtk_widget_init_template (GTK_WIDGET (self));
}

void
kassa_account_tile_show (GtkWidget *tile, gconstpointer row)
{
  static const char *const icons[] = {
    [KASSA_ACCOUNT_BANK] = "kassa-bank-symbolic",     [KASSA_ACCOUNT_CASH] = "kassa-cash-symbolic",
    [KASSA_ACCOUNT_CARD] = "kassa-card-symbolic",     [KASSA_ACCOUNT_SAVINGS] = "kassa-savings-symbolic",
    [KASSA_ACCOUNT_LOAN] = "kassa-loan-symbolic",     [KASSA_ACCOUNT_INVESTMENT] = "kassa-reports-symbolic",
    [KASSA_ACCOUNT_ASSET] = "kassa-housing-symbolic",
  };
  KassaAccountTile *self = KASSA_ACCOUNT_TILE (tile);
  const KassaAccount *account = row;

  gtk_image_set_from_icon_name (self->icon, icons[account->kind]);
  gtk_widget_set_visible (self->private_mark, account->scope == KASSA_SCOPE_PRIVATE);
  gtk_label_set_text (self->name, account->name);
  kassa_label_show_amount (self->balance, account->balance_today, account->currency);

  g_autofree char *label = g_strjoin (", ", account->name, gtk_label_get_text (self->balance),
                                      account->scope == KASSA_SCOPE_PRIVATE ? _ ("private") : NULL, NULL);
  kassa_set_accessible_label (self, label);
}
