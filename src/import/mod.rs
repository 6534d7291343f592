//! Files and tables as people save them.
