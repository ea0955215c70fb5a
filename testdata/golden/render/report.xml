<compendium format_version="1" generated_at="2026-07-01T12:00:00+00:00" topic="Tide mills on the estuary">
  <overview><![CDATA[A pond drove a flat wheel for some hours.

Size mattered less than one would think.]]></overview>
  <methodology>
    <step><![CDATA[Read 3 sources.]]></step>
    <step><![CDATA[Checked each claim against its quotes.]]></step>
  </methodology>
  <sections>
    <section id="S01">
      <title><![CDATA[Ponds and gates]]></title>
      <summary><![CDATA[The east pond covered 6 hectares. That is 1.5 times the average.]]></summary>
      <key_terms>
        <term>mill pond</term>
        <term>sluice</term>
      </key_terms>
      <guiding_questions>
        <question><![CDATA[How large were the ponds?]]></question>
      </guiding_questions>
      <insights>
        <insight id="S01-F01">
          <title><![CDATA[Ponds covered about 4 hectares]]></title>
          <evidence><![CDATA[The surveyed ponds covered about 4 hectares, enough for five hours of grinding.]]></evidence>
          <implications><![CDATA[Flat shores suited the mills best.]]></implications>
          <citations>
            <ref>C01</ref>
            <ref>C02</ref>
          </citations>
          <quotes>
            <quote after="Two had silted up." before="We walked the shore in May." heading="Results" ref="C01"><![CDATA[The twelve ponds that we measured cover 4 hectares on average.]]></quote>
            <quote ocr="true" page="3" ref="C02"><![CDATA[A full pond drove the wheel for five hours.]]></quote>
          </quotes>
        </insight>
        <insight id="S01-F03">
          <title><![CDATA[The east pond was the largest]]></title>
          <evidence><![CDATA[The east pond covered 6 hectares and drove its wheel for three hours.]]></evidence>
          <citations>
            <ref>C01</ref>
          </citations>
          <quotes>
            <quote place="sheet Ponds, row 2" ref="C01"><![CDATA[Pond | Hectares | Hours
East | 6 | 3]]></quote>
            <table title="Ponds measured">
              <header>
                <cell><![CDATA[Pond]]></cell>
                <cell><![CDATA[Hectares]]></cell>
                <cell><![CDATA[Hours]]></cell>
              </header>
              <row>
                <cell><![CDATA[East]]></cell>
                <cell><![CDATA[6]]></cell>
                <cell><![CDATA[3]]></cell>
              </row>
            </table>
          </quotes>
        </insight>
      </insights>
      <unconfirmed>
        <insight id="S01-F02">
          <title><![CDATA[Oak gates lasted longest]]></title>
          <evidence><![CDATA[Oak gates outlasted pine.]]></evidence>
          <citations>
            <ref>C03</ref>
          </citations>
          <reason>the page is behind a paywall</reason>
        </insight>
      </unconfirmed>
      <text prose_hash="60284135">
        <paragraph>
          <sentence id="S01-T01" kind="fact">
            <says><![CDATA[The east pond covered 6 hectares.]]></says>
            <finding>S01-F03</finding>
          </sentence>
          <sentence id="S01-T02" kind="calculation">
            <says><![CDATA[That is 1.5 times the average.]]></says>
            <finding>S01-F01</finding>
            <finding>S01-F03</finding>
            <formula>6 / 4</formula>
          </sentence>
        </paragraph>
        <table title="Ponds compared">
          <header>
            <cell><![CDATA[Pond]]></cell>
            <cell><![CDATA[Area]]></cell>
            <cell><![CDATA[Depth]]></cell>
          </header>
          <row>
            <sentence>
              <says><![CDATA[East]]></says>
            </sentence>
            <sentence id="S01-T04" kind="fact">
              <says><![CDATA[6 hectares]]></says>
              <finding>S01-F03</finding>
            </sentence>
            <sentence>
              <says></says>
            </sentence>
          </row>
        </table>
        <checked_by>compendium/0.1.0</checked_by>
        <checked_at>2026-07-01T12:00:00+00:00</checked_at>
      </text>
      <focus>How water was stored</focus>
      <verified_by>compendium/0.1.0</verified_by>
      <verified_at>2026-07-01T12:00:00+00:00</verified_at>
      <stale_after>2076-07-01T12:00:00+00:00</stale_after>
    </section>
    <section id="S02">
      <title><![CDATA[Wheels & <stones>]]></title>
      <summary><![CDATA[Ledgers write the yield as *n* sacks, or yield[day] in later copies.]]></summary>
      <insights>
        <insight id="S02-F01">
          <title><![CDATA[Wheels lay flat]]></title>
          <evidence><![CDATA[Most wheels lay flat and needed no gears.]]></evidence>
          <citations>
            <ref>C02</ref>
          </citations>
          <quotes>
            <quote heading="Machinery" page="7" ref="C02"><![CDATA[Most wheels lay flat and needed no gears.]]></quote>
          </quotes>
        </insight>
      </insights>
      <caveat>The judge passed a planted claim.</caveat>
    </section>
  </sections>
  <open_questions>
    <question><![CDATA[Who repaired the gates?]]></question>
  </open_questions>
  <citations>
    <citation id="C01">
      <title><![CDATA[A survey of mill ponds]]></title>
      <url>https://mills.example/survey_(2024)</url>
      <publisher>Example Institute</publisher>
      <published_at>2024-05-02</published_at>
      <revision>2</revision>
      <accessed_at>2026-07-01T12:00:00+00:00</accessed_at>
      <summary><![CDATA[Measures twelve ponds.]]></summary>
      <authors>
        <author>Ada Weir</author>
        <author>Jan van der Molen</author>
      </authors>
      <venue>Mill Studies</venue>
      <doi>10.5555/mills_2024</doi>
      <version>abstract</version>
      <correction>10.5555/mills.c1</correction>
      <text_hash>aaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaa</text_hash>
    </citation>
    <citation id="C02">
      <title><![CDATA[The miller’s handbook]]></title>
      <url>papers/miller handbook.pdf</url>
      <published_at>1911</published_at>
      <status>Superseded by the second edition</status>
      <text_hash>bbbbbbbbbbbbbbbbbbbbbbbbbbbbbbbbbbbbbbbbbbbbbbbbbbbbbbbbbbbbbbbb</text_hash>
    </citation>
    <citation id="C03">
      <title><![CDATA[Timber in salt water]]></title>
      <url>https://mills.example/timber</url>
      <preprint>true</preprint>
    </citation>
  </citations>
  <answer prose_hash="79799354">
    <paragraph>
      <sentence id="A-T01" kind="fact">
        <says><![CDATA[A pond drove a flat wheel for some hours.]]></says>
        <finding>S01-F03</finding>
        <finding>S02-F01</finding>
      </sentence>
    </paragraph>
    <paragraph>
      <sentence id="A-T02" kind="judgement">
        <says><![CDATA[Size mattered less than one would think.]]></says>
        <finding>S01-F03</finding>
      </sentence>
    </paragraph>
    <disagreements>
      <sentence id="A-T03" kind="fact">
        <says><![CDATA[The sources give five hours and three.]]></says>
        <finding>S01-F01</finding>
        <finding>S01-F03</finding>
      </sentence>
    </disagreements>
    <checked_by>compendium/0.1.0</checked_by>
    <checked_at>2026-07-01T12:00:00+00:00</checked_at>
  </answer>
  <asked>How did tide mills work?</asked>
  <language>en</language>
  <generated_by>compendium/0.1.0</generated_by>
  <status>stable</status>
  <stale_after>2076-07-01T12:00:00+00:00</stale_after>
  <plain_text>true</plain_text>
  <domains>
    <domain>mills.example</domain>
  </domains>
  <exclude_domains>
    <domain>ads.example</domain>
  </exclude_domains>
  <since>2020-01-01</since>
  <sources_only>true</sources_only>
  <scholar>true</scholar>
  <no_web>true</no_web>
</compendium>
<!-- content_hash: sha256:d141a315ed1da8d963d9b9482e196f3fd449ff41ea85b83934a53e3b23a11ae5 -->
