// Extensions that add kinds of group.
#pragma once
