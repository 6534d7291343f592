//! Charts, for canvas and SVG.
