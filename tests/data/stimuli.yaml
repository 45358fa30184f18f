# Another grammar than the paper's, in names that must stay text in pages, SQL and spreadsheets.
version: 1
words: ['<img/src=x>', '=SUM(1,2)', "o');--", Zoë, $\frac$, '@grim', '{{7*7}}']
colours:
  </script>: hotpink
  +mint: '#98ff98'
  Navy: navy
  sand: '#c2b280'
more_colours: {rust: '#b7410e', slate: slategray}
grammar:
- <img/src=x> -> </script>
- =SUM(1,2) -> +mint
- o');-- -> Navy
- u1 Zoë -> [u1] [u1]
- x1 $\frac$ x2 -> [x2] [x1]
- u1 x1 -> [u1] [x1]
stages:
- name: =Twice
  study: [<img/src=x>, '=SUM(1,2)', o');--, <img/src=x> Zoë, '=SUM(1,2) Zoë']
  test: [o');-- Zoë]
- name: <b>both</b>
  study:
  - <img/src=x>
  - =SUM(1,2)
  - o');--
  - <img/src=x> Zoë
  - <img/src=x> $\frac$ o');--
  - o');-- Zoë $\frac$ =SUM(1,2)
  - <img/src=x> $\frac$ =SUM(1,2) Zoë
  test:
  - =SUM(1,2) $\frac$ <img/src=x>
  - =SUM(1,2) Zoë $\frac$ o');-- Zoë
