<compendium format_version="1" generated_at="2026-07-01T12:00:00+00:00" topic="Leases of the mills">
  <overview><![CDATA[All documents here are invented.]]></overview>
  <sections>
    <section id="S01">
      <title><![CDATA[Law]]></title>
      <summary></summary>
      <insights>
        <insight id="S01-F01">
          <title><![CDATA[Delaware]]></title>
          <evidence><![CDATA[Law: Delaware]]></evidence>
          <citations>
            <ref>C01</ref>
          </citations>
          <quotes>
            <quote after="Notices are given in writing." before="The tenant keeps the gates and the pond in good repair." page="2" ref="C01"><![CDATA[Delaware is what the parties agree on, and no earlier letter or custom of the estuary shall alter it.]]></quote>
          </quotes>
        </insight>
        <insight id="S01-F02">
          <title><![CDATA[New York]]></title>
          <evidence><![CDATA[Law: New York]]></evidence>
          <citations>
            <ref>C02</ref>
          </citations>
          <quotes>
            <quote after="Notices are given in writing." before="The tenant keeps the gates and the pond in good repair." page="2" ref="C02"><![CDATA[New York is what the parties agree on, and no earlier letter or custom of the estuary shall alter it.]]></quote>
          </quotes>
        </insight>
        <insight id="S01-F03">
          <title><![CDATA[Delaware]]></title>
          <evidence><![CDATA[Law: Delaware]]></evidence>
          <citations>
            <ref>C02</ref>
          </citations>
          <quotes>
            <quote after="Notices are given in writing." before="The tenant keeps the gates and the pond in good repair." page="3" ref="C02"><![CDATA[Delaware is what the parties agree on, and no earlier letter or custom of the estuary shall alter it.]]></quote>
          </quotes>
        </insight>
      </insights>
      <verified_by>compendium-verifier/model</verified_by>
      <verified_at>2026-07-01T12:00:00+00:00</verified_at>
    </section>
    <section id="S02">
      <title><![CDATA[Rent]]></title>
      <summary></summary>
      <insights>
        <insight id="S02-F01">
          <title><![CDATA[1200.5 USD]]></title>
          <evidence><![CDATA[Rent: 1200.5 USD]]></evidence>
          <citations>
            <ref>C01</ref>
          </citations>
          <quotes>
            <quote after="Notices are given in writing." before="The tenant keeps the gates and the pond in good repair." page="3" ref="C01"><![CDATA[1200.5 USD is what the parties agree on, and no earlier letter or custom of the estuary shall alter it.]]></quote>
          </quotes>
        </insight>
        <insight id="S02-F02">
          <title><![CDATA[-75 USD]]></title>
          <evidence><![CDATA[Rent: -75 USD]]></evidence>
          <citations>
            <ref>C02</ref>
          </citations>
          <quotes>
            <quote after="Notices are given in writing." before="The tenant keeps the gates and the pond in good repair." page="3" ref="C02"><![CDATA[-75 USD is what the parties agree on, and no earlier letter or custom of the estuary shall alter it.]]></quote>
          </quotes>
        </insight>
        <insight id="S02-F03">
          <title><![CDATA[900 EUR]]></title>
          <evidence><![CDATA[Rent: 900 EUR]]></evidence>
          <citations>
            <ref>C03</ref>
          </citations>
          <quotes>
            <quote after="Notices are given in writing." before="The tenant keeps the gates and the pond in good repair." page="3" ref="C03"><![CDATA[900 EUR is what the parties agree on, and no earlier letter or custom of the estuary shall alter it.]]></quote>
          </quotes>
        </insight>
      </insights>
      <verified_by>compendium-verifier/model</verified_by>
      <verified_at>2026-07-01T12:00:00+00:00</verified_at>
    </section>
    <section id="S03">
      <title><![CDATA[Start]]></title>
      <summary></summary>
      <insights>
        <insight id="S03-F01">
          <title><![CDATA[2021-03-01]]></title>
          <evidence><![CDATA[Start: 2021-03-01]]></evidence>
          <citations>
            <ref>C01</ref>
          </citations>
          <quotes>
            <quote after="Notices are given in writing." before="The tenant keeps the gates and the pond in good repair." page="4" ref="C01"><![CDATA[2021-03-01 is what the parties agree on, and no earlier letter or custom of the estuary shall alter it.]]></quote>
          </quotes>
        </insight>
        <insight id="S03-F02">
          <title><![CDATA[2019]]></title>
          <evidence><![CDATA[Start: 2019]]></evidence>
          <citations>
            <ref>C02</ref>
          </citations>
          <quotes>
            <quote after="Notices are given in writing." before="The tenant keeps the gates and the pond in good repair." page="4" ref="C02"><![CDATA[2019 is what the parties agree on, and no earlier letter or custom of the estuary shall alter it.]]></quote>
          </quotes>
        </insight>
      </insights>
      <verified_by>compendium-verifier/model</verified_by>
      <verified_at>2026-07-01T12:00:00+00:00</verified_at>
    </section>
    <section id="S04">
      <title><![CDATA[Renews]]></title>
      <summary></summary>
      <insights>
        <insight id="S04-F01">
          <title><![CDATA[yes]]></title>
          <evidence><![CDATA[Renews: yes]]></evidence>
          <citations>
            <ref>C01</ref>
          </citations>
          <quotes>
            <quote after="Notices are given in writing." before="The tenant keeps the gates and the pond in good repair." page="5" ref="C01"><![CDATA[yes is what the parties agree on, and no earlier letter or custom of the estuary shall alter it.]]></quote>
          </quotes>
        </insight>
        <insight id="S04-F02">
          <title><![CDATA[no]]></title>
          <evidence><![CDATA[Renews: no]]></evidence>
          <citations>
            <ref>C02</ref>
          </citations>
          <quotes>
            <quote after="Notices are given in writing." before="The tenant keeps the gates and the pond in good repair." page="5" ref="C02"><![CDATA[no is what the parties agree on, and no earlier letter or custom of the estuary shall alter it.]]></quote>
          </quotes>
        </insight>
      </insights>
      <verified_by>compendium-verifier/model</verified_by>
      <verified_at>2026-07-01T12:00:00+00:00</verified_at>
    </section>
  </sections>
  <citations>
    <citation id="C01">
      <title><![CDATA[Lease 1]]></title>
      <url>leases/east.pdf</url>
      <text_hash>0000000000000000000000000000000000000000000000000000000000000000</text_hash>
    </citation>
    <citation id="C02">
      <title><![CDATA[Lease 2]]></title>
      <url>leases/north.pdf</url>
      <text_hash>0000000000000000000000000000000000000000000000000000000000000001</text_hash>
    </citation>
    <citation id="C03">
      <title><![CDATA[Lease 3]]></title>
      <url>leases/south.pdf</url>
      <text_hash>0000000000000000000000000000000000000000000000000000000000000002</text_hash>
    </citation>
    <citation id="C04">
      <title><![CDATA[Lease 4]]></title>
      <url>leases/west.pdf</url>
      <text_hash>0000000000000000000000000000000000000000000000000000000000000003</text_hash>
    </citation>
  </citations>
  <review>
    <column id="S01" name="Law" type="choice" question="What does the lease give as its Law?">
      <choice>Delaware</choice>
      <choice>New York</choice>
    </column>
    <column id="S02" name="Rent" type="money" question="What does the lease give as its Rent?"></column>
    <column id="S03" name="Start" type="date" question="What does the lease give as its Start?"></column>
    <column id="S04" name="Renews" type="yes_no" question="What does the lease give as its Renews?"></column>
    <document source="leases/east.pdf" title="Lease 1" text_hash="0000000000000000000000000000000000000000000000000000000000000000" whole="true">
      <cell column="S01" state="verified" confirmed="true">
        <value finding="S01-F01">Delaware</value>
      </cell>
      <cell column="S02" state="verified">
        <value finding="S02-F01">1200.5 USD</value>
      </cell>
      <cell column="S03" state="verified">
        <value finding="S03-F01">2021-03-01</value>
      </cell>
      <cell column="S04" state="verified">
        <value finding="S04-F01">yes</value>
      </cell>
      <fingerprint>a1db8c32</fingerprint>
      <fingerprint>20a76a61</fingerprint>
      <fingerprint>4cc9d0cb</fingerprint>
      <fingerprint>f68537fb</fingerprint>
    </document>
    <document source="leases/north.pdf" title="Lease 2" text_hash="0000000000000000000000000000000000000000000000000000000000000001" whole="true">
      <cell column="S01" state="verified" confirmed="true">
        <value finding="S01-F02">New York</value>
        <value finding="S01-F03">Delaware</value>
      </cell>
      <cell column="S02" state="verified">
        <value finding="S02-F02">-75 USD</value>
      </cell>
      <cell column="S03" state="verified">
        <value finding="S03-F02">2019</value>
      </cell>
      <cell column="S04" state="verified">
        <value finding="S04-F02">no</value>
      </cell>
      <fingerprint>93d4bed6</fingerprint>
      <fingerprint>60f26689</fingerprint>
      <fingerprint>376746ce</fingerprint>
      <fingerprint>39707c4d</fingerprint>
    </document>
    <document source="leases/south.pdf" title="Lease 3" text_hash="0000000000000000000000000000000000000000000000000000000000000002" whole="true">
      <cell column="S01" state="corrected" corrected="true">
        <value>Texas</value>
      </cell>
      <cell column="S02" state="verified">
        <value finding="S02-F03">900 EUR</value>
      </cell>
      <cell column="S03" state="failed" reason="the quote names another year"></cell>
      <cell column="S04" state="not_stated" confirmed="true"></cell>
      <fingerprint>5be1811f</fingerprint>
      <fingerprint>b34a5405</fingerprint>
      <fingerprint>72fee0c7</fingerprint>
      <fingerprint>fb8d624c</fingerprint>
    </document>
    <document source="leases/west.pdf" title="Lease 4" text_hash="0000000000000000000000000000000000000000000000000000000000000003" skipped="it needs a password">
      <cell column="S01" state="not_examined"></cell>
      <cell column="S02" state="not_examined"></cell>
      <cell column="S03" state="not_examined"></cell>
      <cell column="S04" state="not_examined"></cell>
      <fingerprint>ad8344d1</fingerprint>
      <fingerprint>ad8344d1</fingerprint>
      <fingerprint>ad8344d1</fingerprint>
      <fingerprint>ad8344d1</fingerprint>
    </document>
  </review>
  <asked>Who rents the mills, and on what terms?</asked>
  <language>en</language>
  <plain_text>true</plain_text>
</compendium>
<!-- content_hash: sha256:a10b18579814cc366d65b5ceed6ff78176832213d533be53f10b64d5b69afaee -->
