import { addEdge, addTimeout, editEverything, removeGone } from './edit-everything';

/** A resource whose lines are given with `|` between them. */
const resource = (body) => `resource "a" "b" {${body.replaceAll('|', '\n')}}\n`;

function expectEdit(editsAt, before, after) {
  const forms = [(text) => text, (text) => text.replaceAll('\n', '\r\n')];
  for (const form of forms)
    expect(editEverything(form(resource(before)), editsAt)).toBe(form(resource(after)));
}

test.each([
  ['an empty block', '', '|  depends_on = [new.edge]|'],
  ['an open empty block', '|', '|  depends_on = [new.edge]|'],
  ['a block on one line', ' n = 1 ', '|  n = 1||  depends_on = [new.edge]|'],
  ['a block that ends in a comment', '|  # why|', '|  # why||  depends_on = [new.edge]|'],
  ['a block indented with tabs', '|\tn = 1|', '|\tn = 1||\tdepends_on = [new.edge]|'],
  [
    'a block that ends in a heredoc',
    '|  n = <<E|}|E|',
    '|  n = <<E|}|E||  depends_on = [new.edge]|',
  ],
  ['an empty list', '|  depends_on = []|', '|  depends_on = [new.edge]|'],
  ['a list on one line', '|  depends_on = [x.y] # why|', '|  depends_on = [x.y, new.edge] # why|'],
  [
    'a list with a last comma',
    '|  depends_on = [|    x.y, # why|  ]|',
    '|  depends_on = [|    x.y, # why|    new.edge,|  ]|',
  ],
  [
    'a list with no last comma',
    '|  depends_on = [|    x.y # why|  ]|',
    '|  depends_on = [|    new.edge,|    x.y # why|  ]|',
  ],
  [
    'a list of comments',
    '|  depends_on = [|    # x.y|  ]|',
    '|  depends_on = [|    # x.y|    new.edge,|  ]|',
  ],
  [
    'a list among aligned comments',
    '|  n          = 1     # one|  depends_on = [x.y] # two|',
    '|  n          = 1               # one|  depends_on = [x.y, new.edge] # two|',
  ],
])('an edge goes into %s', (_, before, after) => expectEdit(addEdge, before, after));

test.each([
  ['a new block', '|  n = 1|', '|  n = 1||  timeouts {|    create = "60m"|  }|'],
  ['an empty block', '|  timeouts {}|', '|  timeouts {|    create = "60m"|  }|'],
  [
    'a block on one line',
    '|  timeouts { delete = "1h" }|',
    '|  timeouts {|    delete = "1h"|    create = "60m"|  }|',
  ],
  [
    'a block whose alignment it would change',
    '|  timeouts {|    read = "1h"|  }|',
    '|  timeouts {|    read = "1h"||    create = "60m"|  }|',
  ],
  [
    'the place of a null',
    '|  timeouts {|    create = null|  }|',
    '|  timeouts {|    create = "60m"|  }|',
  ],
])('a timeout goes into %s', (_, before, after) => expectEdit(addTimeout, before, after));

test.each([
  ['with its paragraph', '|  n = 1||  depends_on = [gone.a]|', '|  n = 1|'],
  [
    'and leaves an aligned list in place',
    '|  n          = 1|  depends_on = [gone.a]|',
    '|  n          = 1|  depends_on = []|',
  ],
  ['from either end', '|  depends_on = [gone.a, x.y, gone.b, gone.c]|', '|  depends_on = [x.y]|'],
  [
    'with its line, but not its comment',
    '|  depends_on = [|    gone.a,|    gone.b, # why|    x.y,|  ]|',
    '|  depends_on = [|    # why|    x.y,|  ]|',
  ],
])('a stale edge goes %s', (_, before, after) => expectEdit(removeGone, before, after));
