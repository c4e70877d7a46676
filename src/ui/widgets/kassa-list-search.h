#pragma once

/* Makes Enter in the search field of any AdwComboRow or GtkDropDown choose the first match, which neither
 * does by itself. Call it once, after GTK is initialized. */
void kassa_list_search_install_hook (void);
