"""Many turns of a long loop at once, where the turns only compute with numbers and store them.

The invariant: a batch leaves behind exactly what its turns would have. It computes every turn's numbers, a
column at a time, and changes nothing until all are computed. A call on arrays is made once, if the host says
that it ends alike on all turns. Whatever else happens (an error, another call, a value that one turn hands to
the next) raises `Irregular`, and the turn that it belongs to runs the ordinary way.
"""
