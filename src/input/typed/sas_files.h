#pragma once

#include "input/file_opener.h"
#include "input/typed/stat_parser.h"

// What the files of SAS need beyond ReadStat.

namespace twofold {

/// Gives the columns of `table` the labels of their formats. Those are in a catalogue beside the
/// file, which has the file's name or is `formats.sas7bcat`.
void AddCatalogueLabels(const StatParser& file, TableInfo& table, const NoteTaker& note);

/// Refuses a data set in which rows are marked as deleted. ReadStat would read them as people.
void RefuseDeletedRows(const std::string& path);

/// Refuses a transport file that is cut short, or that holds several data sets. ReadStat would take
/// the later ones for rows of the first, with their bytes in the wrong columns.
void CheckTransportFile(const StatDescription& file);

}  // namespace twofold
