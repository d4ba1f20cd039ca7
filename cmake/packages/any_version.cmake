# The version file of the packages that Falx answers for others. Their numbers say nothing of Falx, so any will do.
set(PACKAGE_VERSION "${PACKAGE_FIND_VERSION}")
set(PACKAGE_VERSION_COMPATIBLE ON)
set(PACKAGE_VERSION_EXACT ON)
