//! Our own "How this works" texts as HTML.
//!
//! They use a small part of Markdown: paragraphs, `##` headings, `-` lists, tables, `**bold**`,
//! `` `code` `` and fenced code.

use crate::plain::escape_html;

pub(crate) fn markdown_html(markdown: &str) -> String {
    let mut html = String::new();
    let mut lines = markdown.lines().peekable();
    while let Some(first) = lines.next() {
        let mut block = vec![first];
        let mut take_while = |belongs: &dyn Fn(&str) -> bool| {
            block.extend(std::iter::from_fn(|| lines.next_if(|line| belongs(line))));
            std::mem::take(&mut block)
        };
        if first.starts_with("```") {
            let code = take_while(&|line| !line.starts_with("```"))[1..].join("\n");
            html += &format!("<pre tabindex=\"0\"><code>{}</code></pre>\n", escape_html(&code));
            lines.next();
        } else if let Some(heading) = first.strip_prefix("##") {
            html += &format!("<h3>{}</h3>\n", inline(heading.trim_start_matches('#')));
        } else if first.starts_with('|') {
            html += &table(&take_while(&|line| line.starts_with('|')));
        } else if first.starts_with("- ") {
            let list = take_while(&|line| line.starts_with("- ") || is_prose(line)).join("\n");
            let items: String =
                list[2..].split("\n- ").map(|item| format!("<li>{}</li>", inline(item))).collect();
            html += &format!("<ul>{items}</ul>\n");
        } else if !first.trim().is_empty() {
            html += &format!("<p>{}</p>\n", inline(&take_while(&is_prose).join("\n")));
        }
    }
    html
}

fn is_prose(line: &str) -> bool {
    !line.trim().is_empty() && !["```", "##", "|", "- "].iter().any(|start| line.starts_with(start))
}

fn table(lines: &[&str]) -> String {
    let row = |line: &str, open: &str, close: &str| {
        // No manual holds this character, so it can stand in for a bar that parts nothing.
        let line = line.trim().replace("\\|", "\0");
        let cells = line.strip_suffix('|').unwrap_or(&line).split('|').skip(1);
        let cells: String =
            cells.map(|cell| format!("{open}{}{close}", inline(&cell.replace('\0', "|")))).collect();
        format!("<tr>{cells}</tr>")
    };
    let head = row(lines[0], "<th scope=\"col\" class=\"text\">", "</th>");
    let body: String = lines.iter().skip(2).map(|line| row(line, "<td class=\"text\">", "</td>")).collect();
    format!(
        "<div class=\"scroll\" tabindex=\"0\"><table><thead>{head}</thead><tbody>{body}</tbody></table></div>\n"
    )
}

fn inline(text: &str) -> String {
    let (mut html, mut is_bold) = (String::new(), false);
    for (number, piece) in escape_html(text.trim()).split('`').enumerate() {
        if number % 2 == 1 {
            html += &format!("<code>{piece}</code>");
            continue;
        }
        for (number, run) in piece.split("**").enumerate() {
            if number > 0 {
                html += if is_bold { "</strong>" } else { "<strong>" };
                is_bold = !is_bold;
            }
            html += run;
        }
    }
    html + if is_bold { "</strong>" } else { "" }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn reads_each_kind_of_block() {
        let markdown = "A **bold `2**3`** word\nand <more>.\n\n## Source\n- one\n  more\n- two\n\n\
                        | a | b |\n| --- | --- |\n| `x \\| y` | |\n\n```\n1 < 2\n\n- 3\n```\nEnd";
        let expected = [
            "<p>A <strong>bold <code>2**3</code></strong> word\nand &lt;more&gt;.</p>",
            "<h3>Source</h3>",
            "<ul><li>one\n  more</li><li>two</li></ul>",
            "<div class=\"scroll\" tabindex=\"0\"><table><thead><tr><th scope=\"col\" class=\"text\">a</th>\
             <th scope=\"col\" class=\"text\">b</th></tr></thead><tbody><tr><td class=\"text\"><code>x | y</code>\
             </td><td class=\"text\"></td></tr></tbody></table></div>",
            "<pre tabindex=\"0\"><code>1 &lt; 2\n\n- 3</code></pre>",
            "<p>End</p>\n",
        ];
        assert_eq!(markdown_html(markdown), expected.join("\n"));
    }
}
