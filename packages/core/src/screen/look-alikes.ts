/**
 * Characters that pass for a Latin letter and that NFKD leaves alone. They are the left-to-right alphabets in
 * Unicode's confusables (UTS #39), the letters that Unicode names as small capital, stroked, hooked or enclosed
 * forms, and a few more of Cyrillic and Greek.
 */
export const lookAlikes: Record<string, string> = {
  a: 'ȺɑΑαАаᎪᗅᴀ⍺ⱥꓮ🅐🅰🇦',
  b: 'ƀƁƄɃɓʙΒВЬвᏏᏴᑲᖯᗷꓐꞴ🅑🅱🇧',
  c: 'ƇƈȻȼϲСсᏟᴄⲤⲥꓚꞒꞓꮯ🅒🅲🇨',
  d: 'ĐđƊɗԁᎠᏧᑯᗞᗪᴅꓒꓓ🅓🅳🇩',
  e: 'ɆɇΕεЕеєҽᎬᴇ℮⋿ⴹꓰꬲ🅔🅴🇪',
  f: 'ƑƒϜքᖴẝꓝꜰꞘꞙꬵ🅕🅵🇫',
  g: 'ƍƓǤǥɠɡɢʛԌցᏀᏳᶃꓖꞬ🅖🅶🇬',
  h: 'ĦħɦʜΗНнһհᎻᏂᕼⲎꓧꞪ🅗🅷🇭',
  i: 'ıƗɨɩɪιіӏᎥ⍳ꙇꭵ🅘🅸🇮',
  j: 'ȷɈɉɟͿϳЈјᎫᒍᴊꓙꞲ🅙🅹🇯',
  k: 'ƘƙΚκКкᏦᛕᴋⲔꓗꝀꝁ🅚🅺🇰',
  l: 'ŁłƖƚǀȽʟΙІӀ۱Ꮮᒪᛁᴌ∣⏽ⲒⳐⵏꓡꓲ🅛🅻🇱',
  m: 'ɱΜϺМмᎷᗰᛖᴍⱮⲘꓟ🅜🅼🇲',
  n: 'ɴΝηпոռⲚꓠ🅝🅽🇳',
  o: 'ØøΟοσОоՕօ۵०০੦૦ଠ୦௦౦೦ഠ൦๐໐ဝ၀ჿዐᴏᴑⲞⲟⵔꓳꬽ🅞🅾🇴',
  p: 'ƤƥΡρРрᏢᑭᴘᵽ⍴ⱣⲢⲣꓑ🅟🅿🇵',
  q: 'ʠԛգզⵕꞯ🅠🆀🇶',
  r: 'ƦɌɍʀгᎡᏒᖇᴦⲅꓣꭇꭈꭋꮁ🅡🆁🇷',
  s: 'ƽʂЅѕՏᏕᏚꓢꜱꟅꮪ🅢🆂🇸',
  t: 'ŦŧƬƭΤτТтᎢᴛ⊤⟙Ⲧꓔ🅣🆃🇹',
  u: 'μυиՍսሀᑌᴜ∪⋃ꓴꞟꞸꞹꭎꭒ🅤🆄🇺',
  v: 'ƲʋνѴѵ۷Ꮩᐯᴠ∨⋁ⴸꓦꛟꮩ🅥🆅🇻',
  w: 'ɯωѡԜԝաᎳᏔᴡⱲⱳꓪꮃ🅦🆆🇼',
  x: '×ΧχХхᕁᕽ᙭ᚷ╳⤫⤬⨯ⲬⵝꓫꞳ🅧🆇🇽',
  y: 'ƳƴɎɏɣʏΥγУуҮүყᎩᎽᶌỿⲨꓬꭚ🅨🆈🇾',
  z: 'ƵƶȤȥΖᏃᴢꓜꮓ🅩🆉🇿',
}
