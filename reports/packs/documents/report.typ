// Sets the blocks of blocks.py. Their text arrives as data, and is never read as markup.
#let data = json(bytes(sys.inputs.data))
#let doc = data.document
#let (ink, muted, rule, accent) = ("#1b242c", "#56626d", "#dce1e5", "#1f5c8b").map(rgb)
#let tones = (pass: ("#1c6b43", "#e3f3e9"), fail: ("#a3271f", "#fbe9e7"))
#let tone(result) = tones.at(result, default: ("#7a5400", "#fcf2d7")).map(rgb)

#set document(title: doc.title)
#set text(font: ("Libertinus Serif", "DejaVu Sans Mono"), size: 10pt, fill: ink, ligatures: false)
#set par(leading: 0.55em, spacing: 0.8em)
#set page(paper: "a4", margin: (x: 19mm, top: 16mm, bottom: 20mm), footer: context {
  set text(8pt, muted)
  grid(columns: (1fr, auto), gutter: 1em,
    [#doc.subtitle · #doc.label #if data.note != "" [\ #data.note]],
    counter(page).display("1 of 1", both: true))
})
#show heading.where(level: 1): set text(12.5pt, accent)
#show heading.where(level: 2): set text(10.5pt)
#show heading: set block(above: 1.35em, below: 0.65em)
// A hash or an address would otherwise run off the page.
#show regex("\S{70,}"): long => long.text.clusters().chunks(20).map(part => box(part.join())).join()

#let badge(it) = {
  let (colour, wash) = tone(it.result)
  box(fill: wash, radius: 6pt, inset: (x: 5pt), outset: (y: 2.5pt), text(9pt, colour, strong(it.text)))
}
#let cell(it) = if type(it) == str { it } else if it.type == "badge" { badge(it) } else { it.text }

#let setters = (
  heading: it => {
    if it.new_page { pagebreak(weak: true) }
    heading(level: it.level)[#it.text #if it.badge != none { h(3pt) + badge(it.badge) }]
  },
  paragraph: it => if it.muted { par(text(9pt, muted, it.text)) } else { par(it.text) },
  answer: it => {
    let (colour, wash) = tone(it.badge.result)
    block(width: 100%, inset: 10pt, fill: wash, stroke: (left: 3pt + colour), {
      par(text(12.5pt)[#text(colour, strong(it.badge.text + ".")) #it.lead])
      for line in it.lines { par(line) }
    })
  },
  bullets: it => list(..it.lines),
  facts: it => grid(columns: (36mm, 1fr), column-gutter: 8pt, row-gutter: 8pt, inset: (bottom: 1pt),
    ..it.rows.map(((name, said)) => (text(muted, name), said)).flatten()),
  table: it => {
    let layout = it.layout.clusters()
    set text(9.5pt)
    block(breakable: it.rows.len() > 8, table(
      columns: layout.map(kind => if kind == "w" { 1fr } else { auto }),
      align: layout.map(kind => if kind == "r" { right } else { left }),
      stroke: (bottom: 0.5pt + rule, top: none, x: none),
      inset: (x: 5pt, y: 4.2pt),
      table.header(..it.columns.map(name => text(8.5pt, muted, name))),
      ..it.rows.flatten().map(cell),
    ))
  },
  picture: it => {
    // Many cues make a chart taller than a page.
    layout(room => {
      let drawn = image.with(bytes(it.svg), format: "svg", alt: it.caption)
      if measure(drawn(width: room.width)).height > 220mm { drawn(height: 220mm) } else { drawn(width: 100%) }
    })
    par(text(8.5pt, muted, it.caption))
  },
)

#text(9.5pt, muted, doc.subtitle)
#block(above: 0.8em, below: 1em, text(18pt, strong(doc.title)))
#for (it, next) in doc.blocks.zip(doc.blocks.slice(1) + ((type: none),)) {
  let set-out = setters.at(it.type)(it)
  // A short table stays with the words before and after it.
  let joined = (it.type, next.type) in (("paragraph", "table"), ("table", "paragraph"))
  if joined { block(sticky: true, width: 100%, set-out) } else { set-out }
}
