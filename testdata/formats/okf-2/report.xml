<compendium format_version="1" generated_at="2027-01-02T12:33:54+00:00" topic="Battery recycling">
  <overview><![CDATA[Battery collection costs 40 euros a tonne. Collection is charged by the tonne.]]></overview>
  <methodology>
    <step><![CDATA[Documents supplied and read: 1. Files skipped: 0.]]></step>
    <step><![CDATA[The text of each readable source was saved, and code cut every quote from that copy.]]></step>
    <step><![CDATA[gpt-6.2-sol wrote the findings. gpt-6.2-sol checked each against up to 12 words of its sources, and code checked its figures.]]></step>
    <step><![CDATA[One further search was approved and made.]]></step>
    <step><![CDATA[Findings verified: 5 (after repair: 1). Unconfirmed: 0. Dropped: 0.]]></step>
    <step><![CDATA[Sentences and table cells that passed the check against their quotes: 7. Sent back to be mended: 1. Left out: 0.]]></step>
    <step><![CDATA[False claims planted to test the judges, and caught: 8 of 8.]]></step>
  </methodology>
  <sections>
    <section id="S01">
      <title><![CDATA[Collection]]></title>
      <summary><![CDATA[Battery collection costs 40 euros a tonne. Battery sorting costs 25 euros a tonne. The yields were audited by the county in March.]]></summary>
      <key_terms>
        <term>black mass</term>
      </key_terms>
      <guiding_questions>
        <question><![CDATA[What does collection cost?]]></question>
      </guiding_questions>
      <insights>
        <insight id="S01-F01">
          <title><![CDATA[Battery collection costs]]></title>
          <evidence><![CDATA[Battery collection costs 40 euros a tonne.]]></evidence>
          <citations>
            <ref>C01</ref>
          </citations>
          <quotes>
            <quote after="The vans run on weekdays." heading="Battery collection" ref="C01"><![CDATA[Battery collection costs 40 euros a tonne.]]></quote>
          </quotes>
        </insight>
        <insight id="S01-F02">
          <title><![CDATA[Battery sorting costs]]></title>
          <evidence><![CDATA[Battery sorting costs 25 euros a tonne.]]></evidence>
          <citations>
            <ref>C01</ref>
          </citations>
          <quotes>
            <quote after="It is done by hand." heading="Battery sorting" ref="C01"><![CDATA[Battery sorting costs 25 euros a tonne.]]></quote>
          </quotes>
        </insight>
        <insight id="S01-F03">
          <title><![CDATA[The yields were]]></title>
          <evidence><![CDATA[The yields were audited by the county in March.]]></evidence>
          <citations>
            <ref>C01</ref>
          </citations>
          <quotes>
            <quote heading="Audits" ref="C01"><![CDATA[The yields were audited by the county in March.]]></quote>
          </quotes>
        </insight>
      </insights>
      <text prose_hash="4eea9697">
        <paragraph>
          <sentence id="S01-T01" kind="fact">
            <says><![CDATA[Battery collection costs 40 euros a tonne.]]></says>
            <finding>S01-F01</finding>
          </sentence>
          <sentence id="S01-T02" kind="fact">
            <says><![CDATA[Battery sorting costs 25 euros a tonne.]]></says>
            <finding>S01-F02</finding>
          </sentence>
          <sentence id="S01-T03" kind="fact">
            <says><![CDATA[The yields were audited by the county in March.]]></says>
            <finding>S01-F03</finding>
          </sentence>
        </paragraph>
        <checked_by>compendium-checker/gpt-6.2-sol</checked_by>
        <checked_at>2027-01-02T12:33:54+00:00</checked_at>
      </text>
      <focus>How battery collection works.</focus>
      <verified_by>compendium-verifier/gpt-6.2-sol</verified_by>
      <verified_at>2027-01-02T12:33:54+00:00</verified_at>
      <stale_after>2027-07-01T12:33:54+00:00</stale_after>
    </section>
    <section id="S02">
      <title><![CDATA[Sorting]]></title>
      <summary><![CDATA[Battery collection costs 40 euros a tonne. Battery sorting costs 25 euros a tonne.]]></summary>
      <key_terms>
        <term>black mass</term>
      </key_terms>
      <guiding_questions>
        <question><![CDATA[What does sorting cost?]]></question>
      </guiding_questions>
      <insights>
        <insight id="S02-F01">
          <title><![CDATA[Battery collection costs]]></title>
          <evidence><![CDATA[Battery collection costs 40 euros a tonne.]]></evidence>
          <citations>
            <ref>C01</ref>
          </citations>
          <quotes>
            <quote after="The vans run on weekdays." heading="Battery collection" ref="C01"><![CDATA[Battery collection costs 40 euros a tonne.]]></quote>
          </quotes>
        </insight>
        <insight id="S02-F02">
          <title><![CDATA[Battery sorting costs]]></title>
          <evidence><![CDATA[Battery sorting costs 25 euros a tonne.]]></evidence>
          <citations>
            <ref>C01</ref>
          </citations>
          <quotes>
            <quote after="It is done by hand." heading="Battery sorting" ref="C01"><![CDATA[Battery sorting costs 25 euros a tonne.]]></quote>
          </quotes>
        </insight>
      </insights>
      <text prose_hash="569ae9b1">
        <paragraph>
          <sentence id="S02-T01" kind="fact">
            <says><![CDATA[Battery collection costs 40 euros a tonne.]]></says>
            <finding>S02-F01</finding>
          </sentence>
          <sentence id="S02-T02" kind="fact">
            <says><![CDATA[Battery sorting costs 25 euros a tonne.]]></says>
            <finding>S02-F02</finding>
          </sentence>
        </paragraph>
        <checked_by>compendium-checker/gpt-6.2-sol</checked_by>
        <checked_at>2027-01-02T12:33:54+00:00</checked_at>
      </text>
      <focus>How battery sorting works.</focus>
      <verified_by>compendium-verifier/gpt-6.2-sol</verified_by>
      <verified_at>2027-01-02T12:33:54+00:00</verified_at>
      <stale_after>2027-07-01T12:33:54+00:00</stale_after>
    </section>
  </sections>
  <citations>
    <citation id="C01">
      <title><![CDATA[Battery collection]]></title>
      <url>notes/depot.md</url>
      <accessed_at>2027-01-02T12:33:54+00:00</accessed_at>
      <text_hash>e311f1e65d94d9ef4e54147552a6befc17b24e942ab9e882f5d6146d477888bf</text_hash>
    </citation>
  </citations>
  <answer prose_hash="d3e25e54">
    <paragraph>
      <sentence id="A-T01" kind="fact">
        <says><![CDATA[Battery collection costs 40 euros a tonne.]]></says>
        <finding>S01-F01</finding>
      </sentence>
      <sentence id="A-T02" kind="fact">
        <says><![CDATA[Collection is charged by the tonne.]]></says>
        <finding>S01-F01</finding>
      </sentence>
    </paragraph>
    <checked_by>compendium-checker/gpt-6.2-sol</checked_by>
    <checked_at>2027-01-02T12:33:55+00:00</checked_at>
  </answer>
  <asked>Battery recycling</asked>
  <language>en</language>
  <generated_by>compendium/0.2.0</generated_by>
  <status>stable</status>
  <stale_after>2027-07-01T12:33:54+00:00</stale_after>
  <plain_text>true</plain_text>
  <sources_only>true</sources_only>
</compendium>
<!-- content_hash: sha256:f55a432cf8363db07104a6752482ce7a8a1ca3e2fdc530d5757934aba6792d36 -->
