#include "store/db/kassa-db-image.h"

#include <glib/gstdio.h>

struct KassaDbImage
{
  guint reference_count;
  dev_t device;
  ino_t inode;
  GBytes *bytes;
};

/* The mutex also guards the reference counts. */
static GSList *images;
static GMutex images_mutex;

KassaDbImage *
kassa_db_image_register (const char *path, GBytes *bytes)
{
  g_autoptr (GMutexLocker) locker = g_mutex_locker_new (&images_mutex);
  KassaDbImage *self = g_new (KassaDbImage, 1);
  GStatBuf status = { 0 };

  g_stat (path, &status);
  *self = (KassaDbImage){ 1, status.st_dev, status.st_ino, bytes };
  images = g_slist_prepend (images, self);
  return self;
}

KassaDbImage *
kassa_db_image_lookup (const char *path)
{
  g_autoptr (GMutexLocker) locker = g_mutex_locker_new (&images_mutex);
  GStatBuf status;

  if (!images || g_stat (path, &status) != 0)
    return NULL;
  for (GSList *link = images; link; link = link->next)
    {
      KassaDbImage *image = link->data;

      if (image->device == status.st_dev && image->inode == status.st_ino)
        {
          image->reference_count++;
          return image;
        }
    }
  return NULL;
}

void
kassa_db_image_unref (KassaDbImage *self)
{
  g_autoptr (GMutexLocker) locker = g_mutex_locker_new (&images_mutex);

  if (--self->reference_count > 0)
    return;
  images = g_slist_remove (images, self);
  g_bytes_unref (self->bytes);
  g_free (self);
}

GBytes *
kassa_db_image_get_bytes (KassaDbImage *self)
{
  return self->bytes;
}
