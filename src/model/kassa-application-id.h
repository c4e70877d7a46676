#pragma once

/* Values of SQLite's application_id in Kassa's files. */
#define KASSA_BOOK_APPLICATION_ID 0x4b415353   /* "KASS" */
#define KASSA_BACKUP_APPLICATION_ID 0x4b415342 /* "KASB" */
