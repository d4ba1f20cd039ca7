#include "device_only.hpp"

int where_in_other_file() { return where(); }
int where_on_other_host() { return where(); }
