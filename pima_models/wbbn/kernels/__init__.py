"""The inner loops of binning and of mining.

A condition is a row of (column, first bin, bins in the column, last bin). A set is a rising row
of positions among the conditions, and the sets of one level stand in dictionary order.
Positions are made unsigned where it matters, since those need no test for wrapping round.
"""
