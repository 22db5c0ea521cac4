#pragma once

/// Marks what the shared libraries export. Everything else is private to them.
#define TWOFOLD_API __attribute__((visibility("default")))
